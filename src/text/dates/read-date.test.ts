import fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { anyTextOf, seeded } from "../../../test/support/any-text.ts";
import { MONTHS } from "./calendar.ts";
import { datesIn } from "./dates-in.ts";
import { readDate } from "./read-date.ts";

const NOW = new Date("2025-03-09T02:30:00Z");
const read = (text) => readDate("observation_date", text, NOW);
const pad = (number) => String(number).padStart(2, "0");

afterEach(() => vi.unstubAllEnvs());

describe.each(["UTC", "America/Los_Angeles", "Pacific/Kiritimati"])("on a machine in %s", (zone) => {
  it.each([
    ["2023", "2023-01-01T00:00:00.000Z"],
    ["2023-05", "2023-05-01T00:00:00.000Z"],
    ["2023-05-08", "2023-05-08T00:00:00.000Z"],
    ["20230508", "2023-05-08T00:00:00.000Z"],
    ["2023-W19-1", "2023-05-08T00:00:00.000Z"],
    ["2023-128", "2023-05-08T00:00:00.000Z"],
    ["2023-05-08T13", "2023-05-08T13:00:00.000Z"],
    ["2025-03-09T02:30", "2025-03-09T02:30:00.000Z"],
    ["2023-05-08 13:56:07.123456", "2023-05-08T13:56:07.123Z"],
    ["2023-05-08T13:56:00+05:30", "2023-05-08T08:26:00.000Z"],
    ["2023-05-08T13:56:00+02:00[Europe/Paris]", "2023-05-08T11:56:00.000Z"],
    ["20230508T135600Z", "2023-05-08T13:56:00.000Z"],
    ["2023-05-08 13:56:00 -0700", "2023-05-08T20:56:00.000Z"],
    ["2023-05-08 13:56 PST", "2023-05-08T21:56:00.000Z"],
    ["Mon, 08 May 2023 13:56:00 +0200", "2023-05-08T11:56:00.000Z"],
    ["Mon, 08 May 2023 13:56:00 GMT", "2023-05-08T13:56:00.000Z"],
    ["Mon May 08 2023 13:56:00 GMT+0200 (Central European Summer Time)", "2023-05-08T11:56:00.000Z"],
    ["Mon May 8 13:56:00 2023 -0700", "2023-05-08T20:56:00.000Z"],
    ["Mon May  8 13:56:00 UTC 2023", "2023-05-08T13:56:00.000Z"],
    ["8 May 2023", "2023-05-08T00:00:00.000Z"],
    ["08-May-2023", "2023-05-08T00:00:00.000Z"],
    ["the 8th of May, 2023", "2023-05-08T00:00:00.000Z"],
    ["May 8th, 2023", "2023-05-08T00:00:00.000Z"],
    ["Sept. 3, 2023", "2023-09-03T00:00:00.000Z"],
    ["May 2023", "2023-05-01T00:00:00.000Z"],
    ["1:56 pm on 8 May, 2023", "2023-05-08T13:56:00.000Z"],
    ["12:09 am on 13 September, 2023", "2023-09-13T00:09:00.000Z"],
    ["2:30 am on 9 March, 2025", "2025-03-09T02:30:00.000Z"],
    ["2023/05/20 (Sat) 02:21", "2023-05-20T02:21:00.000Z"],
    ["2023年5月8日", "2023-05-08T00:00:00.000Z"],
    ["25/12/2024", "2024-12-25T00:00:00.000Z"],
    ["12/25/2024, 3:04:05 PM", "2024-12-25T15:04:05.000Z"],
    ["Wednesday 25.12.2024", "2024-12-25T00:00:00.000Z"],
    ["12/25/24", "2024-12-25T00:00:00.000Z"],
    ["04/04/2025", "2025-04-04T00:00:00.000Z"],
    [1683554160, "2023-05-08T13:56:00.000Z"],
    ["1683554160123", "2023-05-08T13:56:00.123Z"],
    ["1683554160.5", "2023-05-08T13:56:00.500Z"],
    ["now", "2025-03-09T02:30:00.000Z"],
    ["2 hours ago", "2025-03-09T00:30:00.000Z"],
    ["yesterday", "2025-03-08T00:00:00.000Z"],
    ["yesterday at 5pm", "2025-03-08T17:00:00.000Z"],
    ["3 days ago", "2025-03-06T00:00:00.000Z"],
    ["last Friday", "2025-03-07T00:00:00.000Z"],
  ])("reads %s", async (text, iso) => {
    vi.stubEnv("TZ", zone);
    expect((await read(text)).iso).toBe(iso);
  });
});

it.each([
  ["03/04/2025", "could mean 3 April 2025 or 4 March 2025"],
  ["03.04.2025 10:00", "ambiguous"],
  ["Thursday, 03/04/2025 at noon", "ambiguous"],
  ["01/02/03", "ambiguous"],
  ["3/4", "ambiguous"],
  ["30 February 2025", "February 2025 has 28 days"],
  ["February 30", "February 2025 has 28 days"],
  ["2023-02-29", "February 2023 has 28 days"],
  ["31/04/2025", "April 2025 has 30 days"],
  ["2025-13-01", "no month 13"],
  ["2025-01-01T25:00", "no time 25:00"],
  ["2025-01-01T10:00+25:00", "no such time zone"],
  ["2023-W53", "no week 53"],
  ["9999-12-31T23:00-05:00", "out of range"],
  ["", "can't be read"],
  ["42", "can't be read"],
  ["soon", "can't be read"],
  ["not a date", "can't be read"],
  ["8 May 2023 or so", "can't be read"],
  ["8 May to 10 May 2023", "can't be read"],
])("refuses %j with the cause", async (text, cause) => {
  await expect(read(text)).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringContaining(cause),
  });
});

it("tells a whole period from an instant", async () => {
  expect(await read("February 2024")).toMatchObject({ day_only: true, end: "2024-02-29T23:59:59.999Z" });
  expect(await read("2024-02-01T00:00+09:00")).toMatchObject({ day_only: false, offset_minutes: 540 });
});

describe("for any date", () => {
  const instants = fc.integer({ min: 1e9, max: 4e9 }).map((seconds) => new Date(seconds * 1000));
  const offsets = fc.integer({ min: -48, max: 56 }).map((quarters) => quarters * 15);
  const zoned = (instant, offset) =>
    `${new Date(+instant + offset * 60_000).toISOString().slice(0, 19)}${offset < 0 ? "-" : "+"}${pad(Math.trunc(Math.abs(offset) / 60))}:${pad(Math.abs(offset) % 60)}`;

  it("every way of writing it gives the same instant", () =>
    fc.assert(
      fc.asyncProperty(instants, offsets, async (instant, offset) => {
        for (const text of [zoned(instant, offset), instant.toUTCString(), +instant, +instant / 1000]) {
          expect((await read(text)).iso).toBe(instant.toISOString());
        }
      }),
      seeded(200),
    ));

  it("day and month in digits are read right or refused, never swapped", () =>
    fc.assert(
      fc.asyncProperty(instants, async (instant) => {
        const [year, month, day] = instant.toISOString().slice(0, 10).split("-");
        const iso = `${year}-${month}-${day}T00:00:00.000Z`;
        expect((await read(`${+day} ${MONTHS[month - 1]} ${year}`)).iso).toBe(iso);
        for (const text of [`${day}/${month}/${year}`, `${month}/${day}/${year}`]) {
          if (day <= 12 && day !== month) await expect(read(text)).rejects.toThrow("ambiguous");
          else expect((await read(text)).iso).toBe(iso);
        }
      }),
      seeded(200),
    ));

  it("yesterday is the day before, in the reference's own zone", () =>
    fc.assert(
      fc.asyncProperty(instants, offsets, async (instant, offset) => {
        const [mention] = await datesIn("It broke yesterday.", await read(zoned(instant, offset)));
        expect(mention.date).toBe(zoned(new Date(instant - 86_400_000), offset).slice(0, 10));
        expect(Date.parse(mention.end) - Date.parse(mention.start)).toBe(86_399_999);
      }),
      seeded(200),
    ));

  it("any text is a date or invalid_input", () =>
    fc.assert(
      fc.asyncProperty(fc.stringMatching(/^[\d/.:TWZ +-]{0,24}(May|ago| years ago|pm)?$/), async (text) => {
        const result = await read(text).catch((error) => error.code);
        expect(result.iso ?? result).toMatch(/^\d{4}-\d\d-\d\dT|^invalid_input$/);
      }),
      seeded(1000),
    ));

  const nearDate =
    anyTextOf(`0 1 12 29 31 32 99 2024 2100 0000 99999999999 - / . : T Z +14:00 -99 W53 st th of , Feb May
    Sept december Monday last next this ago in since day days week weekend month years yesterday tonight noon pm UTC EST a two`);

  it("words and digits in any order are a date that reads back the same, or invalid_input", () =>
    fc.assert(
      fc.asyncProperty(nearDate, async (text) => {
        const result = await read(text).catch((error) => error.code ?? error);
        if (result !== "invalid_input") expect((await read(result.iso)).iso).toBe(result.iso);
      }),
      seeded(500),
    ));

  it("each date that a text mentions quotes it, and starts before it ends", () =>
    fc.assert(
      fc.asyncProperty(nearDate, instants, async (text, instant) => {
        for (const mention of await datesIn(text, instant)) {
          expect(text).toContain(mention.text);
          expect(Date.parse(mention.start)).toBeLessThanOrEqual(Date.parse(mention.end));
          expect(mention.date).toMatch(/^\d{4}-\d\d-\d\d$/);
        }
      }),
      seeded(500),
    ));
});
