import { useEffect, useState } from "react";
import { Ask, Choice, TextBox } from "../forms/fields";
import { ConfirmButton, Failure, List, Row, Section } from "../forms/layout";
import { useAction } from "../forms/requests";
import { formatCount } from "../forms/words";
import { subscribe } from "../host/push";
import { Button } from "../ui/controls";
import { addFolder, type Folder, type Progress, type Report, reindex, removeFolder } from "./api";
import { t } from "./words";

const ENCODINGS = ["gb18030", "big5", "shift_jis", "euc-kr", "windows-1252", "windows-1251"];

export function Folders({ folders, onChange }: { folders: Folder[]; onChange(): void }) {
  const [path, setPath] = useState("");
  const [encoding, setEncoding] = useState("");
  const work = useAction<Report | undefined>();
  const run = (task: () => Promise<Report | undefined>) => work.run(task).then(onChange);
  const add = async () => {
    const report = await addFolder({ path, encoding });
    setPath("");
    return report;
  };
  const actions = (["rebuild", "reindex"] as const).map((name) => (
    <Button
      key={name}
      variant="outline"
      size="sm"
      title={t(`${name}Help`)}
      disabled={work.busy}
      onClick={() => run(() => reindex({ rebuild: name === "rebuild" }))}
    >
      {t(name)}
    </Button>
  ));
  return (
    <Section title={t("folders")} action={actions}>
      <List items={folders} keyOf={({ path }) => path} empty={t("noFolders")}>
        {({ path, encoding, ready, problem }) => (
          <Row
            name={path}
            detail={
              problem ? (
                <Failure text={problem} />
              ) : (
                [t(ready ? "ready" : "notReady"), encoding].filter(Boolean).join(" · ")
              )
            }
          >
            <ConfirmButton
              label={t("remove")}
              question={t("removeQuestion")}
              onConfirm={() => run(() => removeFolder(path).then(() => undefined))}
            />
          </Row>
        )}
      </List>
      <Ask submit={t("add")} disabled={work.busy || !path.trim()} onSubmit={() => run(add)}>
        <TextBox aria-label={t("path")} placeholder={t("path")} value={path} onChange={setPath} />
        <span className="safe-wb-kb-encoding" title={t("encoding")}>
          <Choice
            aria-label={t("encoding")}
            value={encoding}
            onChange={setEncoding}
            options={["", ...ENCODINGS].map((name) => [name, name || t("unicode")])}
          />
        </span>
      </Ask>
      <Failure text={work.error} />
      {work.busy && <ProgressBar />}
      {work.result && (
        <p className="safe-wb-hint" role="status">
          {t("report", {
            indexed: work.result.indexed,
            unchanged: work.result.unchanged,
            removed: work.result.removed,
          })}
        </p>
      )}
    </Section>
  );
}

function ProgressBar() {
  const [{ stage, done, total }, setProgress] = useState<Progress>({ stage: "scanning", done: 0, total: 0 });
  useEffect(() => subscribe("kb/progress", setProgress), []);
  const text = t(stage, { done: formatCount(done), total: formatCount(total) });
  return (
    <div>
      <progress aria-label={text} value={total ? done / total : undefined} />
      <p className="safe-wb-hint">{text}</p>
    </div>
  );
}
