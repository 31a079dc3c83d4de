// The deleted sessions, to restore one or all.

import { useState } from "react";
import { TextBox } from "../forms/fields";
import { Failure, List, Row } from "../forms/layout";
import { useAction } from "../forms/requests";
import { formatTime } from "../forms/words";
import { useStore } from "../host/store";
import { Button } from "../ui/controls";
import { Outcomes } from "./Outcomes";
import { matches, type Result, restoreSessions, shelf, type Target } from "./shelf";
import { t } from "./words";

export function Trash() {
  const { trash, trashDir, error } = useStore(shelf);
  const [filter, setFilter] = useState("");
  const restoring = useAction<Result[]>();
  const shown = trash.filter(({ title }) => matches(title, filter));
  const button = (label: string, targets: Target[]) => (
    <Button
      variant="outline"
      size="sm"
      disabled={restoring.busy || targets.length === 0}
      onClick={() => restoring.run(() => restoreSessions(targets))}
    >
      {label}
    </Button>
  );
  return (
    <>
      <p className="safe-wb-intro">{t("trashIntro", { dir: trashDir })}</p>
      {trash.length > 0 && (
        <div className="safe-wb-line">
          <TextBox aria-label={t("filter")} placeholder={t("filter")} value={filter} onChange={setFilter} />
          {button(t(shown.length < trash.length ? "restoreShown" : "restoreAll", { n: shown.length }), shown)}
        </div>
      )}
      <Failure text={restoring.error ?? error} />
      <Outcomes action="restored" results={restoring.result} />
      <List items={shown} keyOf={({ id }) => id} empty={t(trash.length > 0 ? "none" : "emptyTrash")}>
        {({ id, title, workspace, deletedAt, moved }) => (
          <Row
            name={title || id}
            detail={[workspace, formatTime(deletedAt), !moved && t("postponed")].filter(Boolean).join(" · ")}
          >
            {button(t("restore"), [{ id, title }])}
          </Row>
        )}
      </List>
    </>
  );
}
