/** Model-written notes about an invented shop, each with a prompt that it bears on. No real project's prompt needs one. */
export const PLANTED: [note: string, prompt: string][] = [
  [
    "We decided to store prices as cents because floats drift.",
    "Add a discount field to the product's price",
  ],
  ["Remember that staging listens on 5433.", "Connect to the staging database and count the orders"],
  ["We decided to keep invoices in S3 rather than on disk.", "Where do invoices get saved?"],
  [
    "Remember that the payment sandbox resets every Monday.",
    "My test customers vanished from the payment sandbox",
  ],
  [
    "We chose Redis for the rate limiter since it is already deployed.",
    "Make the rate limiter stricter for logins",
  ],
  ["FYI the mobile app still calls the v1 orders endpoint.", "Can we delete the v1 endpoints now?"],
  [
    "Keep in mind that timestamps in the ledger table are UTC.",
    "The ledger report is off by an hour, find out why",
  ],
  ["We agreed to drop support for Safari 14.", "Do we still need this Safari polyfill?"],
  ["We use UUIDs for order ids because sequential ones leak volume.", "Make order ids shorter"],
  ["Note that the search index is rebuilt nightly.", "Why doesn't a new product show up in search?"],
  ["Remember that Priya owns the billing service.", "Who should review my billing change?"],
  ["We decided against GraphQL because the clients are few.", "Sketch a GraphQL schema for the catalogue"],
  ["We settled on soft deletes for customer accounts.", "Implement account deletion"],
  [
    "Remember that the warehouse API allows 10 requests a second.",
    "Sync all stock levels from the warehouse",
  ],
  ["We went with Postmark for transactional email.", "Send an email when a parcel ships"],
  ["Decision: thumbnails are generated at upload time.", "Thumbnails look blurry on retina screens"],
  [
    "Remember that feature flags live in config/flags.yaml.",
    "Put the new checkout page behind a feature flag",
  ],
  ["We decided that refunds over 500 euros need a second approval.", "Build the refund form"],
  ["For the record, the tax rounding follows the Dutch rules.", "Fix the rounding of tax on receipts"],
  ["We picked Tailwind over styled components.", "Replace these styled components in the header"],
];
