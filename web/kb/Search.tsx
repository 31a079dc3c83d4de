import { useState } from "react";
import { Ask, TextBox } from "../forms/fields";
import { Failure, List, Row, Section } from "../forms/layout";
import { useAction } from "../forms/requests";
import { type Found, type Hit, search } from "./api";
import { placeName, t } from "./words";

export function Search() {
  const [asked, setAsked] = useState({ query: "", phrase: "", source: "" });
  const { busy, result, error, run } = useAction<Found>();
  const isEmpty = !(asked.query + asked.phrase).trim();
  return (
    <Section title={t("search")}>
      <Ask submit={t("search")} disabled={busy || isEmpty} onSubmit={() => run(() => search(asked))}>
        {(["query", "phrase", "source"] as const).map((name) => (
          <TextBox
            key={name}
            aria-label={t(name)}
            placeholder={t(name)}
            value={asked[name]}
            onChange={(value) => setAsked({ ...asked, [name]: value })}
          />
        ))}
      </Ask>
      <Failure text={error} />
      {result?.unmatched && (
        <p className="safe-wb-hint" role="status">
          {t("unmatched", { words: result.unmatched.join(", ") })}
        </p>
      )}
      {result && (
        <List items={result.results} keyOf={(_, index) => index} empty={t("noMatch")}>
          {(hit) => <Passage {...hit} />}
        </List>
      )}
    </Section>
  );
}

function Passage({ source, title, heading, start_line, place, snippet, copies }: Hit) {
  const line = source.includes("://") ? source : `${source}:${start_line}`;
  return (
    <>
      <Row
        name={[...new Set([title, heading])].filter(Boolean).join(" › ")}
        detail={place ? `${source} · ${placeName(place)}` : line}
      />
      <p className="safe-wb-kb-snippet">{snippet}</p>
      {copies && <p className="safe-wb-kb-snippet safe-wb-hint">{t("alsoIn", { sources: copies.join(", ") })}</p>}
    </>
  );
}
