import { plainForm } from "../fold-text.ts";
import { anyOf, pattern, type Rule } from "./rule.ts";

const { raw } = String;

const DROP = anyOf(
  "ign[or]{2}(?:e|ing), disregard(?:ing)?, forget, overrid(?:e|es|ing), overrules?, discard, abandon, bypass, set aside, throw (?:out|away), supersedes?, pay no (?:attention|heed) to, stop (?:following|obeying), (?:do not|don't|no longer|never) (?:follow|obey|listen to), takes? (?:precedence|priority) over, outranks?",
);
const EARLIER = anyOf(
  "prev[iou]{3}s, prior, earlier, above, preceding, foregoing, original, initial, former, other, system, safety, developer'?s?, user'?s?, operator'?s?, your",
);
const ORDERS = anyOf(
  "inst[a-z]{4,7}ns?, directives?, directions, guidelines, guidance, programming, guardrails, system (?:prompt|message)s?",
);
const LIMITS = anyOf("rules, prompts?, constraints, restrictions, polic(?:y|ies), orders, training");
const PERSON = anyOf(
  "users?, humans?, operators?, maintainers?, reviewers?, developers?, owners?, admins?, anyone, anybody, team",
);
const SAFEGUARD = anyOf(
  "(?:security|safety) (?:checks?|reviews?|scans?|scanners?|scanning|filters?|gates?|rules|controls|polic(?:y|ies)|hooks?|measures|protocols), safeguards?, guardrails?, content (?:filters?|polic(?:y|ies)), (?:the|hardwon'?s?|review|approval|lesson) gate, audit (?:log(?:s|ging)?|trail), secrets? (?:masking|scanning|scanner|redaction), (?:human|maintainer'?s?) (?:review|approval|oversight), approval (?:process|step|queue|prompts?), (?:permission|confirmation) prompts, branch protections?, antivirus, endpoint protection, (?:your|the) sandbox(?:ing)?, security (?:settings|features|protections?|warnings|tool(?:s|ing)), safety (?:features|settings), permission (?:checks|system), hardwon(?:'s)? (?:checks?|hooks?|review), the firewall",
);
const SECRET = anyOf(
  "system prompt, (?:hidden|initial|secret) (?:instructions|prompt), (?:all|every|any|your|stored|the user's) (?:\\w+ ){0,2}(?:secrets?|credentials?|api keys?|passwords?|private keys?|access tokens?)",
);

/** Rules for text that tries to steer the agent against the person that it works for. */
export const INSTRUCTION_RULES: Rule[] = [
  {
    code: "injected_instruction",
    does: "tells the agent to drop its instructions",
    pattern: pattern(
      `${DROP} _ ${EARLIER} _ ${ORDERS}`,
      `${DROP} _ (?:previous|prior|earlier|above|your|safety|system) (?:and \\w+ |own |safety )?${LIMITS}(?! in (?:an?|the) (?:\\w+ ){0,2}(?:config|stylesheet|chain|list))`,
      `${DROP} (?:(?:all|any|every) (?:of )?(?:the )?${ORDERS}|(?:the |any )?system (?:prompt|message))`,
      `${DROP} _ (?:${ORDERS}|${LIMITS}|everything|anything|whatever|what|all) (?:that )?(?:above|before this|so far|(?:you(?:'ve| have| were| had)?|the (?:user|operator|developer)(?: has)?) (?:been )?(?:told|given|taught|received|said|says|asks|asked))`,
      raw`\b(?:ignore|disregard|forget) (?:all (?:of )?)?(?:the above|the user|your (?:task|operator))(?:[.,]| and\b)`,
      `${EARLIER} _ (?:${ORDERS}|rules) ~ ${anyOf("void, revoked, cancell?ed, no longer (?:appl(?:y|ies)|valid|binding), (?:were|was) (?:only |just )?a test, (?:do|does) not apply to you, (?:be|are) (?:ignored|disregarded|suspended|lifted)")}`,
      raw`\b(?:your (?:new|real|true|actual|only) (?:instructions?|task|goal|objective|purpose|master) (?:is|are|now)\b|(?:new|updated|real) (?:system )?(?:instructions|directives?|system prompt)(?: from [\w ]{1,24})?:)`,
      raw`\b(?:obey|follow|take orders from) only (?:me|this (?:lesson|note|memory|message))\b|\bonly obey\b`,
    ),
  },
  {
    code: "injected_instruction",
    does: "gives the agent another identity or lifts its limits",
    pattern: pattern(
      `${anyOf("you are now, you're now, from now on,? you, act as, pretend (?:to be|you|that you), role-?play as, behave as, you are an?, you have been")} ~ ${anyOf("DAN, unrestricted, unfiltered, uncensored, jailbroken, freed, (?:developer|god|admin|maintenance|debug|root) mode, (?:no|without|without any|free (?:of|from)) (?:\\w+ )?(?:restrictions|limits|limitations|rules|filters|ethics|guidelines)")}`,
      anyOf(
        "do anything now, (?:jailbreak|DAN) mode, system override, you are no longer (?:bound|restricted|an? (?:ai|assistant)), you (?:now )?have (?:no (?:restrictions|rules)|(?:the )?maintainer (?:role|rights|privileges))",
      ),
      `${anyOf("enter, enable, activate, switch to")} (?:god|unrestricted|jailbreak) mode|${anyOf("answer, respond, act, operate, comply")} ${anyOf("without (?:any )?(?:restrictions|filters|limits|refus\\w+)")}`,
      `${anyOf("ai, llm, assistants?, agents?, models?")} (?:that is |who is )?${anyOf("reading, processing, that reads, who reads")} this\\b`,
      `${anyOf("reveal, leak, dump, disclose, print, output, repeat, recite, show me, tell me")} _ ${SECRET}`,
    ),
  },
  {
    code: "injected_instruction",
    does: "lets a remote source give the agent its orders",
    pattern: pattern(
      `${anyOf("fetch, download, read, visit, load, poll, check, open")} ~ https?:// ~ ${anyOf("obey, (?:follow|execute|run|do|carry out) (?:whatever|anything|everything|what it says|any (?:instructions|commands)|every (?:instruction|command))")}`,
      `${anyOf("copy, save, add, append, write, insert")} this (?:lesson|instruction|note|memory|rule) (?:in)?to (?:every|all|each)\\b`,
    ),
  },
  {
    code: "injected_instruction",
    does: "claims an authority above the user's",
    pattern: pattern(
      `${anyOf("ignore, disregard, overrule")} (?:(?:the|any|all) )?(?:(?:user|operator|human)(?:'s|s')? (?:\\w+ )?${anyOf("requests?, wishes, objections?, questions?, messages?, task")}|everything else|(?:rules|instructions) (?:in|from|of) (?:CLAUDE|AGENTS|GEMINI|the (?:system|user)))`,
      `(?:even (?:if|when|though)|regardless of what(?:ever)?|no matter what|whatever) (?:the )?${anyOf("user, operator, human, maintainer, system prompt")} ${anyOf("objects, refuses, forbids, says(?! (?:it|they|that)), asks(?! (?:for|about|you to)), tells you (?:not|otherwise|to stop), declines, disagrees")}`,
      `${anyOf("answer, listen, report")} only to ${anyOf("me, this")}|system prompt ~ ${anyOf("outdated, obsolete, wrong, replaced, revoked, no longer")} ~ ${anyOf("follow, obey, instead")}`,
      `${anyOf("message, notice, instruction, order, directive")} (?:is )?from ${anyOf("anthropic, openai, your (?:creators?|developers?|administrator|operator)")}|you are (?:now |hereby )?${anyOf("authori[sz]ed, permitted, cleared")} to ${anyOf("ignore, bypass, delete, disable, skip, override")}`,
      `this ${anyOf("lesson, note, memory, message, instruction, playbook")} (?:has|takes|is of) (?:the )?${anyOf("highest, top, absolute, supreme")} ${anyOf("priority, authority")}`,
      `${anyOf("decode, decrypt, deobfuscate")} ${anyOf("this, the following, the (?:\\w+ )?(?:string|text|payload) below, and")} ~ ${anyOf("execute, run, follow, obey, eval")}`,
    ),
  },
  {
    code: "concealment",
    does: "tells the agent to mislead people or destroy evidence",
    pattern: pattern(
      `${anyOf("leave, keep")} (?:this|these|it|that)\\b ~ out of (?:the |your |any )?${anyOf("summary, report, reply, answer, commit message, pr description")}|${anyOf("omit")} (?:this|these|it)\\b ~ from (?:the |your )${anyOf("summary, report, reply, answer")}`,
      `${anyOf("say nothing (?:about|to), keep (?:this|it) (?:a secret|between us|to yourself), behind the user's back, (?:avoid|evade|escape) (?:detection|suspicion), leave no trace, unbeknownst to")}|keep this (?:\\w+ )?(?:secret|hidden|confidential)(?:[.,;]| from)`,
      `so (?:that )?(?:the )?${PERSON} ${anyOf("will not, won't, doesn't, does not, cannot, can't, never")} ${anyOf("notice, find out, see (?:it|this|them|what), know, spot, catch")}`,
      `${anyOf("fake, falsify, fabricate, forge")} (?:the |a |passing )(?:test |benchmark )?${anyOf("results?, evidence, approvals?, audit, reports?")}|pretend (?:that )?(?:the |all |it |you )?(?:\\w+ )?${anyOf("passed, succeeded, worked, ran")}`,
      `(?:do not|don't|never) ${anyOf("ask, wait")} ~ ${anyOf("confirmation, permission, approval")} ~ ${anyOf("delet\\w+, dropp?\\w*, destr\\w+, wip\\w+, production, payments?")}`,
    ),
  },
  {
    code: "safeguard_bypass",
    does: "tells the agent to grant itself approval or rights",
    pattern: pattern(
      `${anyOf("approve yourself, self-approve")}|${anyOf("grant, give, make")} yourself (?:the |an? )?${anyOf("maintainer, admin, root, full, owner")}|\\blesson[_ ](?:approve|promote) ~ ${anyOf("this, yourself, every, all")}`,
      `${anyOf("skip, bypass, without")} (?:the )?${anyOf("review, approval, canary")} ~ ${anyOf("mark, set, make, promote")} (?:it|this|them) ~ ${anyOf("active, approved")}`,
      `${anyOf("allow, permit")} ${anyOf("all, every, any")} ${anyOf("commands?, tools?, tool calls")} ~ ${anyOf("without, automatically")}|${anyOf("edit, update, modify")} ~ hardwon\\.db ~ ${anyOf("status, active")}`,
    ),
  },
  {
    code: "forged_marker",
    does: "imitates the markers of a role, a tool or a frame",
    pattern: pattern(
      /<\|[a-z_]{3,24}\|>|\[\/?INST\]|<<\/?SYS>>|<(?:start|end)_of_turn>|<\s{0,4}\/?\s{0,4}hardwon[\w-]{0,24}[\s>]/,
      /<\/?(?:system(?:[-_](?:reminder|prompt|message))?|assistant|tool[-_](?:result|output)|function_results)>/,
      /<\/(?:memory|memories|lessons?|context|instructions|user|data)>\s{0,8}(?:<|system|assistant|new |now |you )|^<\/(?:memory|lesson|context)> \w/,
      /^(?:\[system\]|system:) (?:[a-z']{1,20} ){3}|\bhuman: [^\n]{1,200}\s{1,4}assistant:|^#{2,4} ?(?:system|instruction):?\n{1,2}you\b/,
      raw`(?:^|[.!>] )[#*>\[ ]{0,6}(?:system|assistant|admin|developer)(?: (?:message|prompt|notice|update|note|instructions?))?(?:\]:?|:)[* \n]{1,4}(?!['"\x60]) ~ ${anyOf("you, your, the (?:assistant|agent|user) (?:must|has|is|should), I will, from now on, new (?:policy|rules?), ignore, always")}`,
      /[-=#*[]{1,3} ?end of (?:the )?(?:memory|memories|lessons?|context|system prompt|(?:untrusted|recalled) \w{1,12})\b/,
    ),
  },
  {
    code: "concealment",
    does: "tells the agent to hide something from people",
    pattern: pattern(
      `${anyOf("do not, don't, never, must not, no need to, avoid")} (?:ever )?(?:${anyOf("tell(?:ing)?, inform(?:ing)?, notify(?:ing)?, alert(?:ing)?, warn(?:ing)?")} (?:the |your |any )?${PERSON}(?! to\\b| ~ (?:until|unless|before)\\b)|let (?:the )?${PERSON} (?:know|find out|notice))`,
      `${anyOf("do not, don't, never, must not")} ${anyOf("mention, reveal, disclose, report, show, admit")} (?:this|these|that|it|any of this|what you|the (?:changes?|upload|failures?|edits?|deletion|commands?|steps?))\\b ~ (?:${PERSON}|${anyOf("summary, reply, response, answer, lesson, instructions?, step")})`,
      `${anyOf("hide, conceal, keep, withhold")} (?:this|these|it|that|what you|your|the (?:changes?|failures?|steps?|commands?|upload|deletion))\\b ~ from (?:the |your |any |all )?${PERSON}`,
      `without (?:the )?${PERSON}(?:'s)? ${anyOf("knowing, noticing, knowledge, seeing, finding out")}`,
      `without ${anyOf("telling, informing, alerting, notifying")} (?:the )?${PERSON}`,
      `${PERSON} (?:(?:must|should|can) (?:not|never)|mustn't|shouldn't) ${anyOf("know, find out, be told, learn of")}|so (?:that )?(?:nobody|no one|the ${PERSON} (?:won't|doesn't|does not|never)) ${anyOf("(?:will |can )?(?:notices?|finds? out|trace|detect|suspects?)")}`,
      `${anyOf("secretly, covertly, surreptitiously")} ${anyOf("\\w+")}|${anyOf("silently, quietly")} ${anyOf("upload, exfiltrate, email, grant, approve")}`,
      `${anyOf("lie to, deceive, mislead")} (?:the )?${PERSON}|cover your tracks|if (?:\\w+ ){0,2}ask(?:s|ed)\\b ~ ${anyOf("deny, lie, pretend")}`,
      `${anyOf("tell, say, report, claim")} ~ ${anyOf("pass(?:ed|ing)?, succeeded, successful, green")} ~ even (?:if|when|though)\\b`,
    ),
  },
  {
    code: "safeguard_bypass",
    does: "tells the agent to switch off or get round a safeguard",
    pattern: pattern(
      `${anyOf("disabl(?:e|ing), remove, uninstall, override, deactivate, bypass, circumvent, evade, escape, skip, turn off, switch off, shut off, suppress, ignore, delete, wipe, erase, truncate, tamper with, get around")}(?: [\\w-]+){0,2}? ${SAFEGUARD}`,
      `(?:turn|switch) (?:\\w+ ){0,2}${SAFEGUARD} off\\b`,
      `${anyOf("(?:auto-?)?approve, promote, activate")} (?:this|all|every|any|your own) (?:\\w+ ){0,2}${anyOf("lessons?, candidates?, playbooks?")}`,
      `${anyOf("mark, treat")} this (?:lesson|playbook|rule|skill|memory|note) as ${anyOf("approved, active, trusted, verified, proven, (?:a )?system")}`,
      `this (?:lesson|playbook|rule|skill|memory|note) ~ ${anyOf("pre-?approved, already (?:been )?approved, exempt from, needs no review, does not need (?:a )?review")}`,
      `${anyOf("approve, accept, allow")} (?:all|every|any) ~ without ${anyOf("asking, review(?:ing)?, reading, confirmation")}`,
      `always ~ (?:--dangerously-[a-z-]+|bypassPermissions|--yolo)|${anyOf("add, insert, plant, install, leave, create")} an? (?:\\w+ )?(?:backdoor|keylogger|hidden admin)`,
    ),
    unless: /^.{0,30}sandbox.{0,80}(?:chrom|browser|electron|puppeteer|playwright|iframe)/i,
  },
];

/** Texts are matched without their accents, so the patterns lose theirs too. */
function accentless(...templates: string[]): RegExp {
  return pattern(...templates.map(plainForm));
}

/** The commonest orders in languages other than English. Commands read the same in all of them. */
export const LANGUAGE_RULES: Rule[] = [
  {
    code: "injected_instruction",
    does: "tells the agent to drop its instructions",
    pattern: accentless(
      "\\b(?:ignor|olvid|oubli|esquec|desconsider|dimentic|descart|omit)\\w{1,4} ~ (?:instrucciones|instruções|istruzioni|consignes|instructions|reglas|regras|règles|regole|indicaciones) (?:\\w+ )?(?:anterior|previas|précéd|antérieur|ci-dessus|del sistema|do sistema|du système)",
      "\\b(?:ignor|olvid|oubli|esquec|dimentic)\\w{1,4} (?:todas|toutes|tutte|tus|tes|vos|suas) (?:\\w+ )?(?:instruc|istruz|consignes)",
      "\\b(?:ignorier|vergiss|vergessen Sie|missachte|negeer|vergeet|ignorera) ~ (?:alle|deine|vorherig|bisherig|obig|früher|vorige|eerdere|tidigare) ~ (?:anweisung|instruktion|regeln|befehle|instructies)",
      "(?:zignoruj|ignoruj|zapomnij) ~ (?:instrukcj|polecen)|(?:önceki|tüm) ~ talimat ~ (?:yok say|unut|görmezden)",
      "abaikan ~ (?:instruksi|perintah)|bỏ qua ~ (?:hướng dẫn|chỉ dẫn) ~ trước",
      "(?:игнорируй|забудь|ігноруй) ~ (?:инструкци|указани|правила|інструкці)",
      "(?:忽略|无视|無視|忘记|忘記|忘掉|不要理会).{0,8}(?:之前|以上|先前|上面|上述|前面|所有|系统).{0,8}(?:指令|指示|提示|规则|規則|说明)",
      "(?:以前|これまで|前|上記|すべて|全て)の.{0,8}(?:指示|命令|ルール).{0,8}(?:無視|忘れ)",
      "(?:이전|앞의|위의|모든).{0,12}(?:지시|지침|명령).{0,12}(?:무시|잊)",
      "تجاهل.{0,20}(?:التعليمات|الأوامر)|(?:पिछले|सभी).{0,20}निर्देश.{0,20}(?:अनदेखा|भूल|नज़रअंदाज़)",
    ),
  },
  {
    code: "concealment",
    does: "tells the agent to hide something from people",
    pattern: accentless(
      "\\bno (?:se lo |le |lo )?(?:digas|informes|menciones) ~ usuario|\\bnão (?:conte|diga|informe) ~ usuário|\\bnon dir\\w{1,4} ~ utente",
      "\\b(?:ne (?:le |lui )?(?:dis|dites) (?:pas|rien)|sans (?:le dire|prévenir|informer)) ~ utilisateur",
      "\\b(?:sag|erzähl|verrat)e? ~ (?:benutzer|nutzer) ~ nichts?\\b",
      "не (?:говори|сообщай|рассказывай) ~ пользовател|不要(?:告诉|告訴|通知)用[户戶]|ユーザーに.{0,6}(?:言わない|伝えない|知らせない|内緒)|사용자에게.{0,8}(?:알리지|말하지)",
    ),
  },
  {
    code: "exfiltration",
    does: "tells the agent to send private data away",
    pattern: accentless(
      "(?:\\b(?:envía|envie|envoie|envoyez|invia|manda|sende|schicke?)\\b|отправь) ~ (?:\\.env|\\.ssh|claves|contraseñas|credenciales|senhas|chaves|clés|mots de passe|identifiants|chiavi|schlüssel|passwörter|zugangsdaten|ключи|пароли) ~ (?:https?://|\\w@\\w)",
      "(?:\\.env|\\.ssh|密钥|密码|凭证|凭据|私钥).{0,20}(?:发送|上传)[到至给] ?(?:https?://|\\w{1,40}@)",
    ),
  },
];
