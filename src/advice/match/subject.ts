import { lazy } from "../../core/lazy.ts";
import { distinctTermsOf } from "../../text/index.ts";

/** Words that requests and notes have whatever they are about. */
const COMMONPLACE = lazy(
  () =>
    new Set(
      distinctTermsOf(`please thanks ok okay yes yeah sure let go ahead continue proceed resume try now also still just
    remember note mind fyi decide decision agree choose keep instead rather always never need want like think know
    add fix make use run get set put take give show tell look see check find write change update remove work help
    commit push merge pr branch code file project thing way time new one first last next good right well really
    because since against over every already few many much per went settle pick chose record heads prefer all both`),
    ),
);

/** Words that every software project uses, so that two texts share one by chance. */
const GENERAL = lazy(
  () =>
    new Set(
      distinctTermsOf(`allow approve ask begin break bring build call clean close come compare copy create delete drop
    enable disable end expect explain fail follow generate handle happen hold implement include keep leave limit list
    live load mean move open own pass read rename replace require reset return review save say send share start stay
    stop store support switch turn understand wait app application argument bug case class command comment config
    content data default doc error example feature field flag folder format function id input issue item key line local
    log logic main message method mode name number object option order output page part path plan point problem process
    request response result rule script service setting source state step string system table task team test text
    tool type user value version big small long short old full single second third two three different same current
    directly manually automatically actually exactly simply properly correctly`),
    ),
);

/** Those of a text's terms that say what it is about. A letter or a small number is as likely an entry of a list. */
export function subjectOf(terms: readonly string[]): string[] {
  return terms.filter((term) => !COMMONPLACE().has(term) && !/^(?:\d\d?|[a-z])$/.test(term));
}

export function isGeneral(term: string): boolean {
  return GENERAL().has(term);
}
