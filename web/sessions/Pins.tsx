import { StateDot } from "@deepseek-ai/dsh-client-ui-primitives";
import { useEffect, useReducer } from "react";
import { dsh } from "../host/context";
import type { SessionSummary, SlotProps } from "../host/dsh";
import { useStore } from "../host/store";
import "./sessions.css";
import { pin, shelf } from "./shelf";
import { age, t } from "./words";

const AGE_TICK_MS = 30_000;

export const byActivity = (a: SessionSummary, b: SessionSummary) => b.updatedAt - a.updatedAt;

export function PinButton({ sessionId }: { sessionId: string }) {
  const pinned = useStore(shelf).pins.includes(sessionId);
  const label = t(pinned ? "unpin" : "pin");
  return (
    <button
      type="button"
      className="safe-wb-pin"
      aria-label={label}
      title={label}
      onClick={() => pin(sessionId, !pinned)}
    >
      <svg
        width="16"
        height="16"
        viewBox="0 0 16 16"
        aria-hidden="true"
        stroke="currentColor"
        strokeWidth="1.3"
        strokeLinejoin="round"
        strokeLinecap="round"
      >
        <path d="M9.8 2 14 6.2l-2.9 1.6-.7 4L4.2 5.6l4-.7ZM7.2 8.8l-4.7 4.7" fill={pinned ? "currentColor" : "none"} />
      </svg>
    </button>
  );
}

export function HeaderPin({ sessionId, useSessions }: SlotProps & { sessionId: string }) {
  const isSubagent = useSessions(({ byId }) => byId[sessionId]?.origin === "subagent");
  return isSubagent ? null : <PinButton sessionId={sessionId} />;
}

export function PinnedList({ useSessions, useWorkspaces }: SlotProps) {
  const { pins } = useStore(shelf);
  const { byId, current } = useSessions((list) => list);
  // dsh refuses to open an archived session.
  const archived = useWorkspaces((list) => list.archivedSessionIds);
  const [, tick] = useReducer((n) => n + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, AGE_TICK_MS);
    return () => clearInterval(timer);
  }, []);

  const sessions = pins.flatMap((id) => (archived.includes(id) ? [] : (byId[id] ?? []))).sort(byActivity);
  if (sessions.length === 0) return null;
  return (
    <nav className="safe-wb-pinned" aria-label={t("pinned")}>
      <h2>{t("pinned")}</h2>
      <ul>
        {sessions.map(({ id, displayTitle, cwd, running, updatedAt }) => (
          <li key={id}>
            <button type="button" title={cwd} aria-current={id === current} onClick={() => dsh.sessions.open(id)}>
              {running && <StateDot state="ongoing" />}
              <span>{displayTitle}</span>
              <time>{age(updatedAt)}</time>
            </button>
            <PinButton sessionId={id} />
          </li>
        ))}
      </ul>
    </nav>
  );
}
