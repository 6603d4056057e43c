/**
 * SQL that holds if the memory `source` is a person's, or is part of a session that a host recorded.
 * What a model stores by itself is not, so it can't put words into the next session's briefing that way.
 */
export const IS_WITNESSED = `(source.origin = 'person' or (source.source <> 'trajectory'
  and exists (select 1 from run_events where run_events.memory_id = source.id)))`;
