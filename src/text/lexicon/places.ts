import { wordList } from "./word-list.ts";

const PARTS: Record<string, string> = {
  europe: `uk ireland france germany spain portugal italy netherlands belgium switzerland austria poland sweden
    norway denmark finland czechia greece hungary`,
  asia: "japan china india south_korea thailand vietnam singapore indonesia",
  usa: `california texas new_york washington oregon colorado illinois massachusetts florida georgia ohio
    pennsylvania arizona michigan minnesota tennessee`,
  uk: "england scotland wales",
  england: "london manchester birmingham leeds bristol liverpool oxford cambridge",
  scotland: "edinburgh glasgow",
  wales: "cardiff",
  ireland: "dublin cork galway",
  france: "paris lyon marseille toulouse bordeaux nantes",
  germany: "berlin munich hamburg frankfurt cologne stuttgart leipzig",
  spain: "madrid barcelona valencia seville",
  portugal: "lisbon porto",
  italy: "rome milan turin florence naples bologna",
  netherlands: "amsterdam rotterdam utrecht",
  belgium: "brussels antwerp ghent",
  switzerland: "zurich geneva basel bern",
  austria: "vienna graz",
  poland: "warsaw krakow",
  sweden: "stockholm gothenburg",
  norway: "oslo bergen",
  denmark: "copenhagen",
  finland: "helsinki",
  czechia: "prague brno",
  greece: "athens",
  hungary: "budapest",
  japan: "tokyo osaka kyoto",
  china: "beijing shanghai shenzhen",
  india: "mumbai delhi bangalore bengaluru chennai hyderabad pune",
  "south korea": "seoul busan",
  thailand: "bangkok",
  vietnam: "hanoi",
  indonesia: "jakarta",
  australia: "sydney melbourne brisbane perth",
  "new zealand": "auckland wellington",
  canada: "toronto vancouver montreal ottawa calgary",
  mexico: "mexico_city guadalajara",
  brazil: "sao_paulo rio_de_janeiro",
  argentina: "buenos_aires",
  nigeria: "lagos",
  kenya: "nairobi",
  egypt: "cairo",
  "south africa": "cape_town johannesburg",
  california: "san_francisco los_angeles san_diego oakland san_jose sacramento",
  texas: "austin houston dallas",
  "new york": "brooklyn manhattan queens",
  washington: "seattle",
  oregon: "portland",
  colorado: "denver boulder",
  illinois: "chicago",
  massachusetts: "boston",
  florida: "miami orlando",
  georgia: "atlanta",
  ohio: "columbus cleveland",
  pennsylvania: "philadelphia pittsburgh",
  arizona: "phoenix",
  michigan: "detroit",
  minnesota: "minneapolis",
  tennessee: "nashville",
  linux: "ubuntu debian alpine fedora centos rhel arch",
  android: "pixel",
};

const WHOLES = new Map(
  Object.entries(PARTS).flatMap(([whole, parts]) => wordList(parts).map((part) => [part, whole])),
);

/** Whether `part` is known to lie in `whole` or to be a kind of it, as Berlin does in Germany. */
export function liesWithin(part: string, whole: string): boolean {
  const parent = WHOLES.get(part);
  return parent !== undefined && (parent === whole || liesWithin(parent, whole));
}
