// Questions and passing messages, which code outside React can raise.

import { Button, Input, Modal, Toast } from "@deepseek-ai/dsh-client-ui-primitives";
import { type ReactNode, useState } from "react";
import { messageOf } from "../host/call";
import { Store, useStore } from "../host/store";
import { t } from "./words";

const MAX_LISTED = 200;

interface Question<Choice extends string> {
  title: string;
  body?: ReactNode;
  /** Adds a text field, with this hint. */
  field?: string;
  /** The last is the default. Cancel comes before them. */
  choices: Record<Choice, string>;
}

type Answer<Choice> = { choice?: Choice; text: string };
type Asked = Question<string> & { id: number; answer(answer: Answer<string>): void };

export const questions = new Store<Asked[]>([]);
const message = new Store<{ id: number; text: string } | undefined>(undefined);
let lastId = 0;

/** Settles with no choice if the user cancels. */
export function ask<Choice extends string>(question: Question<Choice>) {
  const focused = document.activeElement;
  return new Promise<Answer<Choice>>((resolve) => {
    const answer = (given: Answer<string>) => {
      questions.set(questions.get().slice(1));
      if (focused instanceof HTMLElement) focused.focus();
      resolve(given as Answer<Choice>);
    };
    questions.set([...questions.get(), { ...question, id: ++lastId, answer }]);
  });
}

export function toast(text: string) {
  message.set({ id: ++lastId, text });
}

/** Runs what the user asked for, and tells them if it fails. */
export function report<T>(work: Promise<T>) {
  return work.catch((error) => void toast(messageOf(error)));
}

export function pathList(items: { path: string; message?: string }[]) {
  return (
    <ul className="safe-wb-paths">
      {items.slice(0, MAX_LISTED).map(({ path, message }) => (
        <li key={path + message}>
          {path}
          {message && <small>{message}</small>}
        </li>
      ))}
      {items.length > MAX_LISTED && <li>… +{items.length - MAX_LISTED}</li>}
    </ul>
  );
}

const clearMessage = () => message.set(undefined);

export function Dialogs() {
  const [question] = useStore(questions);
  const shown = useStore(message);
  return (
    <>
      {question && <Dialog key={question.id} {...question} />}
      {shown && <Toast key={shown.id} text={shown.text} onDone={clearMessage} />}
    </>
  );
}

function Dialog({ title, body, field, choices, answer }: Asked) {
  const [text, setText] = useState("");
  const names = Object.keys(choices);
  const usual = names.at(-1);
  const footer = (
    <>
      <Button variant="outline" autoFocus={!usual} onClick={() => answer({ text })}>
        {t(usual ? "cancel" : "close")}
      </Button>
      {names.map((choice) => (
        <Button
          key={choice}
          variant={choice === usual ? "primary" : "outline"}
          autoFocus={choice === usual && !field}
          onClick={() => answer({ choice, text })}
        >
          {choices[choice]}
        </Button>
      ))}
    </>
  );
  return (
    <Modal
      open
      title={title}
      closeLabel={t("close")}
      className="safe-wb-dialog"
      footer={footer}
      onClose={() => answer({ text })}
    >
      {body}
      {field && (
        <Input
          autoFocus
          aria-label={title}
          placeholder={field}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
            event.preventDefault(); // or it would press the button that gets the focus back
            answer({ choice: usual, text });
          }}
        />
      )}
    </Modal>
  );
}
