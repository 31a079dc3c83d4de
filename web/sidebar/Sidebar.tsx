// What stands above Settings in dsh's sidebar, as one entry so that it can be a column.

import type { LucideIcon } from "lucide-react";
import { GitBranch, ListChecks } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useCurrentSession } from "../dsh/sessions";
import { addToSessionHeader, addToSidebar } from "../dsh/slots";
import { features } from "../host/features";
import { dictionary } from "../host/locale";
import { useStore } from "../host/store";
import { HeaderPin, PinnedList } from "../sessions/Pins";
import { followShelf } from "../sessions/shelf";
import { t as sessionWords } from "../sessions/words";
import { t as sharedWords } from "../ui/words";
import "./sidebar.css";

const SessionsDialog = lazy(() => import("../sessions/SessionsDialog"));
const ForgeDialog = lazy(() => import("../forge/ForgeDialog"));

const t = dictionary({ forge: ["Git credentials", "Git 凭据"] });

export function mountSidebar() {
  followShelf();
  addToSidebar({ id: "dsh-safe-workbench", name: () => sharedWords("plugin"), Component: Sidebar });
  addToSessionHeader({
    id: "dsh-safe-workbench-pin",
    name: () => sessionWords("pin"),
    shown: features.sessions,
    Component: HeaderPin,
  });
}

function Sidebar({ wide }: { wide: boolean }) {
  const [dialog, setDialog] = useState<"sessions" | "forge">();
  const sessionId = useCurrentSession();
  const [sessions, forge] = [useStore(features.sessions), useStore(features.forge)];
  const close = () => setDialog(undefined);
  return (
    <div className="safe-wb-sidebar" data-wide={wide}>
      {wide && sessions && <PinnedList />}
      {sessions && (
        <Entry wide={wide} Glyph={ListChecks} label={sessionWords("manage")} onClick={() => setDialog("sessions")} />
      )}
      {forge && <Entry wide={wide} Glyph={GitBranch} label={t("forge")} onClick={() => setDialog("forge")} />}
      <Suspense>
        {dialog === "sessions" && <SessionsDialog onClose={close} />}
        {dialog === "forge" && <ForgeDialog sessionId={sessionId} onClose={close} />}
      </Suspense>
    </div>
  );
}

function Entry({ wide, Glyph, label, onClick }: { wide: boolean; Glyph: LucideIcon; label: string; onClick(): void }) {
  return (
    <button type="button" className="safe-wb-sidebar-entry" aria-label={label} aria-haspopup="dialog" onClick={onClick}>
      <Glyph size={wide ? 16 : 18} />
      {wide && label}
    </button>
  );
}
