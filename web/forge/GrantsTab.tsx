import { useDraft } from "../forms/draft";
import { Field, StagedForm, Switch, TextBox } from "../forms/fields";
import { Badge, Row } from "../forms/layout";
import { t as formWords } from "../forms/words";
import { type Account, type Accounts, addressOf, changeGrants, type GrantChange } from "./api";
import { t } from "./words";

/** For an account, the owners that it is granted for, or false if it is not. For ENFORCE, the switch. */
type Edit = string | boolean;

// No account's name has a space.
const ENFORCE = "enforce push";

export const useGrantsDraft = (path?: string) => useDraft<Edit>(`grants ${path}`);

function changeOf({ [ENFORCE]: enforcePush, ...edits }: Record<string, Edit>, accounts: Account[]) {
  const change: GrantChange = { grant: {}, revoke: [], enforcePush: enforcePush as boolean | undefined };
  for (const [name, owners] of Object.entries(edits)) {
    if (typeof owners !== "string") change.revoke.push(name);
    else if (accounts.some((account) => account.name === name))
      change.grant[name] = owners.split(/[,，\s]+/).filter(Boolean);
  }
  return change;
}

interface Props extends Accounts {
  sessionId: string;
  path: string;
  onChange(): void;
}

export function GrantsTab({ sessionId, path, accounts, projects, onChange }: Props) {
  const draft = useGrantsDraft(path);
  if (accounts.length === 0) return <p className="safe-wb-hint safe-wb-none">{t("nothingToGrant")}</p>;

  const project = projects.find((candidate) => candidate.path === path);
  const saved = new Map<string, Edit>(project?.grants.map(({ account, owners = [] }) => [account, owners.join(", ")]));
  saved.set(ENFORCE, project?.enforcePush ?? true);
  // Maps, as an account may be named "constructor".
  const edits = new Map(Object.entries(draft.get().edits));
  const problems = new Map(Object.entries(draft.get().problems));
  const stateOf = (field: string) => ({
    value: edits.get(field) ?? saved.get(field) ?? false,
    edited: edits.has(field),
    problem: problems.get(field),
    onChange: (value: Edit) => draft.edit(field, value === (saved.get(field) ?? false) ? undefined : value),
  });
  const enforce = stateOf(ENFORCE);
  const save = () => draft.save((edits) => changeGrants(sessionId, changeOf(edits, accounts)).finally(onChange));
  return (
    <>
      <p className="safe-wb-intro">{t("grantsIntro", { project: path })}</p>
      <StagedForm label={t("grants")} draft={draft} onSave={save}>
        <ul className="safe-wb-list">
          {accounts.map((account) => (
            <Grant
              key={account.name}
              account={account}
              savedOwners={saved.get(account.name) || ""}
              {...stateOf(account.name)}
            />
          ))}
        </ul>
        {accounts.some(({ name }) => stateOf(name).value !== false) ? (
          <Field inline label={t("enforce")} help={t("enforceHelp")} edited={enforce.edited}>
            {(control) => <Switch {...control} value={!!enforce.value} onChange={enforce.onChange} />}
          </Field>
        ) : (
          <p className="safe-wb-field safe-wb-hint">{t("ungranted")}</p>
        )}
      </StagedForm>
    </>
  );
}

interface GrantProps {
  account: Account;
  savedOwners: Edit;
  value: Edit;
  edited: boolean;
  problem?: string;
  onChange(value: Edit): void;
}

function Grant({ account, savedOwners, value, edited, problem, onChange }: GrantProps) {
  const address = addressOf(account);
  return (
    <li>
      <label className="safe-wb-line">
        <input
          type="checkbox"
          aria-label={account.name}
          checked={value !== false}
          onChange={({ target }) => onChange(target.checked && savedOwners)}
        />
        <div className="safe-wb-grow">
          <Row name={account.name} detail={[address, account.user].filter(Boolean).join(" · ")} />
        </div>
        {edited && <Badge>{formWords("unsaved")}</Badge>}
      </label>
      {typeof value === "string" && (
        <div className="safe-wb-indented">
          <Field
            label={t("owners")}
            help={t("ownersHelp", { address: [account.host, ...(account.owners ?? [])].join("/") })}
            problem={problem && t("ownersRefused", { host: account.host })}
          >
            {(control) => <TextBox {...control} value={value} onChange={onChange} />}
          </Field>
        </div>
      )}
    </li>
  );
}
