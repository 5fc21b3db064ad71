/**
 * The types that a standard behaviour's `Params` may use. The reference and the wiring gate read them by name,
 * so each member stands on a line of its own.
 */

/** A number, or a reference such as "$config.speed". */
export type Amount = number | string;
export type EntityId = string;
export type ControlId = string;
export type StateKey = string;
