export const DEFAULT_LIMITS = {
  maxBodyBytes: 16 * 1024 * 1024,
  /** For each token, on each instance. */
  requestsPerMinute: 60_000,
} as const;
