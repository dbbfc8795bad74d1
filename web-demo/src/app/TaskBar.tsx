import { type Task, tasks } from "../state/task.ts";

export function TaskBar() {
  const task = tasks.value.at(-1);
  return <div role="status">{task && <Progress key={task} task={task} />}</div>;
}

function Progress({ task }: { task: Task }) {
  const fraction = task.fraction.value;
  return (
    <div class="task loading">
      <span class="truncate">{task.label}</span>
      {/* A determinate <progress> cannot become indeterminate again, so the key replaces it. */}
      <progress key={fraction === undefined} aria-label="Progress" value={fraction} />
      <button onClick={task.cancel}>Cancel</button>
    </div>
  );
}
