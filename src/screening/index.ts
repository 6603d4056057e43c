// Mask secrets, review text, ground quotes and frame data. Pure.

export { fitToKeep } from "./fit-to-keep.ts";
export { frame, framedTexts, withoutFrames } from "./frame.ts";
export { citationsIn, findQuote } from "./grounding.ts";
export { isInstruction, isPlainOrder } from "./is-instruction.ts";
export { fieldName, findSecrets, isMasked, MASK, maskDeep, maskField, maskSecrets } from "./mask-secrets.ts";
export { directsReader, quoteOutput } from "./quote-output.ts";
export { reviewLesson, reviewText } from "./review-text.ts";
export { secrecyOf } from "./secrets/secret-name.ts";
export { looksRandom } from "./secrets/secret-value.ts";
export { withoutPrivate } from "./without-private.ts";
