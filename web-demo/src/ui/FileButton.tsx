import type { ComponentChildren } from "preact";

interface Props {
  mode: "file" | "files" | "directory";
  onPick: (files: File[]) => void;
  class?: string;
  children: ComponentChildren;
}

export function FileButton({ mode, onPick, class: className = "", children }: Props) {
  return (
    <label class={`button ${className}`}>
      {children}
      <input
        type="file"
        class="visually-hidden"
        multiple={mode === "files"}
        ref={(input) => {
          if (input) input.webkitdirectory = mode === "directory";
        }}
        onChange={({ currentTarget: input }) => {
          const files = [...(input.files ?? [])];
          // Without this reset, selecting the same file again fires no change event.
          input.value = "";
          if (files.length > 0) onPick(files);
        }}
      />
    </label>
  );
}
