import { Modal } from "@deepseek-ai/dsh-client-ui-primitives";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { Badge } from "./layout";
import { t } from "./words";

export interface Tab {
  label: string;
  content: ReactNode;
  unsaved?: boolean;
}

export function TabbedDialog({ title, tabs, onClose }: { title: string; tabs: Tab[]; onClose(): void }) {
  const [active, setActive] = useState(0);
  const bar = useRef<HTMLDivElement>(null);
  useEffect(() => holdFocus(bar.current?.closest("[role=dialog]")), []);
  useEffect(() => (bar.current?.children[active] as HTMLElement | undefined)?.focus(), [active]);

  function step({ key }: KeyboardEvent) {
    const by = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[key];
    if (by) setActive((active + by) % tabs.length);
  }
  return (
    <Modal open title={title} closeLabel={t("close")} onClose={onClose} className="safe-wb-tabbed">
      <div ref={bar} className="safe-wb-tabbed-bar" role="tablist" onKeyDown={step}>
        {tabs.map(({ label, unsaved }, index) => (
          <button
            key={label}
            type="button"
            role="tab"
            aria-selected={index === active}
            tabIndex={index === active ? 0 : -1}
            onClick={() => setActive(index)}
          >
            {label}
            {unsaved && <Badge>{t("unsaved")}</Badge>}
          </button>
        ))}
      </div>
      <div key={active} className="safe-wb-page" role="tabpanel" aria-label={tabs[active].label}>
        {tabs[active].content}
      </div>
    </Modal>
  );
}

/** Keeps the keyboard in a dialog, which dsh's Modal does not, until the returned function gives it back. */
function holdFocus(dialog?: Element | null) {
  const opener = document.activeElement as HTMLElement | null;
  const others = [...document.body.children].filter(
    (child) => !child.contains(dialog ?? null) && !child.hasAttribute("inert"),
  );
  for (const other of others) other.toggleAttribute("inert", true);
  return () => {
    for (const other of others) other.toggleAttribute("inert", false);
    opener?.focus();
  };
}
