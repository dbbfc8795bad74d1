import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  value: number | undefined;
  placeholder?: string;
  min?: number;
  max?: number;
  step?: number;
  /** Receives `undefined` for an empty field. It is not called for an invalid or incomplete number. */
  onChange: (value: number | undefined) => void;
}

/** A labeled input whose text stays as typed, such as `1e-3` or `0.0`. */
export function NumberField({ label, value, onChange, step, ...attributes }: Props) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const element = input.current;
    if (element && element !== document.activeElement) element.value = value?.toString() ?? "";
  }, [value]);
  return (
    <label>
      {label}
      <input
        ref={input}
        type="number"
        step={step ?? "any"}
        {...attributes}
        onInput={({ currentTarget: { validity, value: text, valueAsNumber } }) => {
          if (validity.valid) onChange(text === "" ? undefined : valueAsNumber);
        }}
        onBlur={({ currentTarget }) => {
          const isNumber = currentTarget.validity.valid && currentTarget.value !== "";
          if (!isNumber) currentTarget.value = value?.toString() ?? "";
        }}
      />
    </label>
  );
}
