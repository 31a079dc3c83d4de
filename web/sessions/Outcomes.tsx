import { List, Verdict } from "../forms/layout";
import type { Result } from "./shelf";
import { t } from "./words";

/** How many sessions were deleted or restored, and why each of the others was not. */
export function Outcomes({ action, results = [] }: { action: "deleted" | "restored"; results?: Result[] }) {
  const left = results.filter(({ fate }) => fate === "running" || fate === "failed");
  const done = results.length - left.length;
  return (
    <>
      {done > 0 && <Verdict tone="done" text={t(action, { n: done })} />}
      <List items={left} keyOf={({ id }) => id}>
        {({ title, fate, detail }) => (
          <Verdict
            tone="error"
            text={t(fate === "running" ? "refused" : `un${action}`, { title })}
            details={[detail]}
          />
        )}
      </List>
    </>
  );
}
