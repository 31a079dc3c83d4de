// Buttons and the like, drawn to sit among dsh's own.

import type { LucideIcon } from "lucide-react";
import type { ButtonHTMLAttributes, InputHTMLAttributes, ReactNode } from "react";
import "./colours.css";
import "./controls.css";

type ButtonAttributes = ButtonHTMLAttributes<HTMLButtonElement>;

interface ButtonProps extends ButtonAttributes {
  variant?: "primary" | "outline";
  size?: "sm";
}

export function Button({ variant, size, className = "", ...attributes }: ButtonProps) {
  return (
    <button
      type="button"
      className={`safe-wb-button ${className}`}
      data-variant={variant}
      data-size={size}
      {...attributes}
    />
  );
}

interface IconButtonProps extends ButtonAttributes {
  icon: LucideIcon;
  label: string;
  keys?: string;
}

export function IconButton({ icon: Glyph, label, keys, ...attributes }: IconButtonProps) {
  return (
    <button
      type="button"
      className="safe-wb-icon"
      aria-label={label}
      title={keys ? `${label} (${keys})` : label}
      {...attributes}
    >
      <Glyph size={15} />
    </button>
  );
}

/** A small button that is on or off. */
export function Pill({ active, ...attributes }: ButtonAttributes & { active: boolean }) {
  return <button type="button" className="safe-wb-pill" aria-pressed={active} {...attributes} />;
}

export function Input({ icon, ...attributes }: InputHTMLAttributes<HTMLInputElement> & { icon?: ReactNode }) {
  return (
    <span className="safe-wb-entry-box">
      {icon}
      <input autoComplete="off" {...attributes} />
    </span>
  );
}

export function StateDot({ state }: { state: "done" | "warning" | "error" | "ongoing" }) {
  return <i className="safe-wb-state" data-state={state} />;
}
