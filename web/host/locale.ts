// The page's words, in dsh's language. Each part keeps its own in a words.ts.

import { language } from "../dsh/language";

/**
 * Makes the function that looks up `key: [English, Chinese]` and fills in its {names}.
 * English may be "one|many", which the value n chooses from.
 */
export function dictionary<Key extends string>(words: Record<Key, [en: string, zh: string]>) {
  return (key: Key, values: Record<string, string | number> = {}) => {
    const [one, many = one] = words[key][language() === "zh" ? 1 : 0].split("|");
    return (values.n === 1 ? one : many).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
  };
}
