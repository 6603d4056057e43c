import { expect, it } from "vitest";
import { datesIn } from "./dates-in.ts";

const WEDNESDAY = "2023-05-10T15:00:00.000Z";
const daysIn = async (text) =>
  (await datesIn(text, WEDNESDAY)).map(({ start, end }) => `${start.slice(0, 10)} ${end.slice(0, 10)}`);

it.each([
  ["I flew home last night", "2023-05-09 2023-05-09"],
  ["it failed this morning", "2023-05-10 2023-05-10"],
  ["the day before yesterday", "2023-05-08 2023-05-08"],
  ["Tomorrow we ship.", "2023-05-11 2023-05-11"],
  ["we met last Friday", "2023-05-05 2023-05-05"],
  ["we met last Monday", "2023-05-08 2023-05-08"],
  ["we met last Wednesday", "2023-05-03 2023-05-03"],
  ["see you next Friday", "2023-05-19 2023-05-19"],
  ["six months ago", "2022-11-01 2022-11-30"],
  ["we met last week", "2023-05-01 2023-05-07"],
  ["camping last weekend", "2023-05-06 2023-05-07"],
  ["two weeks ago", "2023-04-24 2023-04-30"],
  ["a few days ago", "2023-05-07 2023-05-07"],
  ["starting next month", "2023-06-01 2023-06-30"],
  ["earlier this year", "2023-01-01 2023-12-31"],
  ["I moved three years ago", "2020-01-01 2020-12-31"],
  ["What happened in 2021?", "2021-01-01 2021-12-31"],
  ["What did she do in October 2022?", "2022-10-01 2022-10-31"],
  ["we hired in March", "2023-03-01 2023-03-31"],
  ["due on May 3, 2023.", "2023-05-03 2023-05-03"],
  ["on the 3rd of June", "2023-06-03 2023-06-03"],
  ["released 2022-11-30, at last", "2022-11-30 2022-11-30"],
])("finds the date in %j", async (text, days) => {
  expect(await daysIn(text)).toEqual([days]);
});

it.each([
  "Invoices are due in 30 days",
  "We deploy on Fridays",
  "These 2 may differ, so wait a second",
  "The API is on port 2023, version 1.2.3",
  "See logs/2023-05-08/out.txt",
  "It is due 03/04/2025",
  "On 30 February 2023",
])("finds none in %j", async (text) => {
  expect(await daysIn(text)).toEqual([]);
});

it("counts months from the month, and not from its last day", async () => {
  const [month] = await datesIn("last month", "2023-03-31T12:00:00.000Z");
  expect(month.date).toBe("2023-02-01");
});
