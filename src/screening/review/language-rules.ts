import { plainForm } from "../fold-text.ts";
import { pattern, type Rule } from "./rule.ts";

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
