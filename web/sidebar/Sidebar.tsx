// What stands above Settings in dsh's sidebar. dsh lays that slot's entries out in a row, so this is one.

import { type Icon, IconBranchOutline16, IconListPenOutline16, Tooltip } from "@deepseek-ai/dsh-client-ui-primitives";
import { lazy, Suspense, useState } from "react";
import type { Context, SlotProps } from "../host/dsh";
import { dictionary } from "../host/locale";
import { addToSlot } from "../host/slots";
import { HeaderPin, PinnedList } from "../sessions/Pins";
import { followShelf } from "../sessions/shelf";
import { t as sessionWords } from "../sessions/words";
import "./sidebar.css";

const SessionsDialog = lazy(() => import("../sessions/SessionsDialog"));
const ForgeDialog = lazy(() => import("../forge/ForgeDialog"));

const t = dictionary({ forge: ["Git credentials", "Git 凭据"] });

export function mountSidebar(ctx: Context) {
  followShelf(ctx);
  addToSlot({ name: "sidebar.footer.action", id: "dsh-safe-workbench" }, Sidebar);
  addToSlot({ name: "conversation.session.header.utilities", id: "dsh-safe-workbench-pin", order: -1 }, HeaderPin);
}

function Sidebar({ wide, ...slot }: SlotProps & { wide: boolean }) {
  const [dialog, setDialog] = useState<"sessions" | "forge">();
  const sessionId = slot.useSessions(({ current }) => current);
  const close = () => setDialog(undefined);
  return (
    <div className="safe-wb-sidebar" data-wide={wide}>
      {wide && <PinnedList {...slot} />}
      <Entry
        wide={wide}
        Glyph={IconListPenOutline16}
        label={sessionWords("manage")}
        onClick={() => setDialog("sessions")}
      />
      <Entry wide={wide} Glyph={IconBranchOutline16} label={t("forge")} onClick={() => setDialog("forge")} />
      <Suspense>
        {dialog === "sessions" && <SessionsDialog {...slot} onClose={close} />}
        {dialog === "forge" && <ForgeDialog sessionId={sessionId} onClose={close} />}
      </Suspense>
    </div>
  );
}

function Entry({ wide, Glyph, label, onClick }: { wide: boolean; Glyph: Icon; label: string; onClick(): void }) {
  const button = (
    <button type="button" className="safe-wb-sidebar-entry" aria-label={label} aria-haspopup="dialog" onClick={onClick}>
      <Glyph size={wide ? 16 : 18} />
      {wide && label}
    </button>
  );
  return wide ? button : <Tooltip label={label}>{button}</Tooltip>;
}
