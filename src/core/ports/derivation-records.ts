export interface Derivation {
  derived_id: string;
  source_id: string;
}

/** What each summary, fact, lesson and case came from. Retraction and erasure walk it. */
export interface DerivationRecords {
  /** Those already recorded are left as they are. */
  add(derivations: readonly Derivation[]): Promise<void>;
  sourcesOf(derivedIds: readonly string[]): Promise<Derivation[]>;
  derivedFrom(sourceIds: readonly string[]): Promise<Derivation[]>;
}
