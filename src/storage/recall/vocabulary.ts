import { termsOf } from "../../core/text/terms.ts";

/** Words with which a question is put, whatever it is about. */
export const PHRASING: ReadonlySet<string> = new Set(
  termsOf(`kind type sort thing something anything way name call specific particular besides according
    mention say tell describe talk discuss share think feel know wonder remind remember recall
    like likely use get make take go give want need find look try happen ever may please help
    suggest suggestion recommend recommendation idea tip advice
    conversation chat previous earlier recent recently current currently`),
);

const RELATED_GROUPS = `mother mom mum, father dad, child kid son daughter, grandmother grandma,
  grandfather grandpa, husband wife partner spouse, sibling brother sister, family fam, friend buddy pal,
  colleague coworker teammate, boss manager, doctor physician, dog puppy pup, cat kitten,
  photo picture pic photograph photography image, movie film, book novel, song music, tv television,
  favorite favourite fave fav, color colour, business biz company, job work career, college university school,
  trip travel visit vacation holiday journey, car vehicle, bike bicycle, home house apartment, shop store,
  food meal dish recipe, tournament competition contest, injury hurt injure, sick ill, hobby activity,
  start begin, finish complete, buy purchase, enjoy love, receive get, attend go, cost price,
  fix repair, delete remove, error failure, bug defect, database db, repository repo, directory folder dir,
  config configuration, doc documentation, environment env, production prod, auth authentication login,
  dependency dep, app application, kubernetes k8s, postgres postgresql, javascript js, typescript ts`;

/** From a term to others that people use for the same thing. An embedder goes much further. */
export const RELATED: ReadonlyMap<string, readonly string[]> = new Map(
  RELATED_GROUPS.split(",").flatMap((group) => {
    const terms = [...new Set(termsOf(group))];
    return terms.map((term) => [term, terms.filter((other) => other !== term)] as const);
  }),
);
