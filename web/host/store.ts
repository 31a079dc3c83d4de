// State that outlives components: dsh unmounts whatever is not in view.

import { useSyncExternalStore } from "react";

export class Store<T> {
  #listeners = new Set<() => void>();

  constructor(private current: T) {}

  get = () => this.current;

  set(value: T) {
    if (Object.is(value, this.current)) return;
    this.current = value;
    for (const listener of [...this.#listeners]) listener();
  }

  patch(fields: Partial<T>) {
    this.set({ ...this.current, ...fields });
  }

  subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => {
      this.#listeners.delete(listener);
    };
  };
}

export function useStore<T>(store: Store<T>) {
  return useSyncExternalStore(store.subscribe, store.get);
}
