import { useEffect, useState } from "react";
import { Ask, TextBox } from "../forms/fields";
import { ConfirmButton, Failure, List, Loaded, Page, Row, Section } from "../forms/layout";
import { useAction, useQuery } from "../forms/requests";
import { formatBytes, formatCount, formatTime } from "../forms/words";
import { SettingsForm } from "../settings/SettingsForm";
import { type CapturedPage, capture, type Found, forget, getOverview, type Overview, search } from "./api";
import { Folders } from "./Folders";
import "./kb.css";
import { t } from "./words";

// Folders are also indexed in the background, and the agent captures pages.
const REFRESH_MS = 3000;

export default function KnowledgePage() {
  const query = useQuery(getOverview);
  const { data, reload } = query;
  useEffect(() => {
    const timer = data && setTimeout(reload, REFRESH_MS);
    return () => clearTimeout(timer);
  }, [data, reload]);
  return (
    <Page title={t("title")} intro={t("intro")}>
      <Loaded query={query}>
        {(overview) => (
          <>
            <Statistics {...overview} />
            <Search />
            <Folders folders={overview.folders} onChange={reload} />
            {overview.problems.length > 0 && (
              <Section title={t("skipped")}>
                <List items={overview.problems} keyOf={({ source }) => source}>
                  {({ source, cause }) => <Row name={source} detail={cause} />}
                </List>
              </Section>
            )}
            <Captured pages={overview.captured} onChange={reload} />
          </>
        )}
      </Loaded>
      <Section title={t("options")}>
        <SettingsForm group="kb" label={t("options")} />
      </Section>
    </Page>
  );
}

function Statistics(overview: Overview) {
  return (
    <dl className="safe-wb-kb-figures">
      {(["files", "pages", "chunks", "bytes"] as const).map((name) => (
        <div key={name}>
          <dt className="safe-wb-hint">{t(name)}</dt>
          <dd>{(name === "bytes" ? formatBytes : formatCount)(overview[name])}</dd>
        </div>
      ))}
    </dl>
  );
}

function Search() {
  const [query, setQuery] = useState("");
  const { busy, result, error, run } = useAction<Found>();
  return (
    <Section title={t("search")}>
      <Ask submit={t("search")} disabled={busy || !query.trim()} onSubmit={() => run(() => search(query))}>
        <TextBox aria-label={t("query")} placeholder={t("query")} value={query} onChange={setQuery} />
      </Ask>
      <Failure text={error} />
      {result && (
        <List items={result.results} keyOf={(_, index) => index} empty={t("noMatch")}>
          {({ source, title, heading, start_line, snippet }) => (
            <>
              <Row
                name={[...new Set([title, heading])].filter(Boolean).join(" › ")}
                detail={source.includes("://") ? source : `${source}:${start_line}`}
              />
              <p className="safe-wb-kb-snippet">{snippet}</p>
            </>
          )}
        </List>
      )}
    </Section>
  );
}

function Captured({ pages, onChange }: { pages: CapturedPage[]; onChange(): void }) {
  const [address, setAddress] = useState("");
  const work = useAction();
  const run = (task: () => Promise<unknown>) => work.run(task).then(onChange);
  return (
    <Section title={t("captured")}>
      <List items={pages} keyOf={({ url }) => url} empty={t("noPages")}>
        {({ url, title, bytes, captured_at }) => (
          <Row name={title} detail={[url, formatTime(captured_at), formatBytes(bytes)].join(" · ")}>
            <ConfirmButton
              label={t("delete")}
              question={t("deleteQuestion")}
              onConfirm={() => run(() => forget(url))}
            />
          </Row>
        )}
      </List>
      <Ask
        submit={t("capture")}
        disabled={work.busy || !address.trim()}
        onSubmit={() => run(() => capture(address).then(() => setAddress("")))}
      >
        <TextBox aria-label={t("address")} placeholder={t("address")} value={address} onChange={setAddress} />
      </Ask>
      <Failure text={work.error} />
    </Section>
  );
}
