package decision

// phrases is a list of synonyms, separated by "|". lore writes the first.
type phrases string

// A locale is the vocabulary of records in one language. Parsing ignores case and accents.
type locale struct {
	labels map[role]phrases

	accepted, proposed, rejected, deprecated phrases
	supersededBy                             phrases // a status, and the label of a link to the successor
	supersedes                               phrases
	endedBy                                  phrases // also links to a successor, but is not a status
	inPart                                   phrases

	chosen, against, inFavour phrases // the verdict on an option, and its arguments
	and                       phrases
	template                  phrases
	months                    phrases // twelve, in order
}

var english = locale{
	labels: map[role]phrases{
		roleTitle:  "title",
		roleStatus: "status|state|current status|decision status|adr status",
		roleDate: "date|decision date|date of decision|decided|decided on|date decided|created|created on|created at|" +
			"date created|creation date|accepted on|date accepted|date proposed|proposed on|approved on|date approved|date issued|" +
			"authored|start date|published",
		roleUpdated:   "updated|last updated|last modified|modified|timestamp",
		roleChangelog: "changelog|change log|history|revision history|version history|status history",
		roleKeywords:  "tags|keywords",
		roleOrigin:    "origin",
		roleLinks:     "links|more information|references|related|related decisions|related adrs|see also",

		roleBackground: "context|background|problem|problem statement|issue|motivation|why|rationale for change",
		roleConclusion: "decision|decisions|decision outcome|conclusion|outcome|chosen option|chosen solution|final decision|" +
			"proposed decision|resolution|proposal|solution|proposed solution|what",
		roleImpact: "consequences|impact|implications|positive consequences|trade offs|tradeoffs",
		roleOptions: "considered options|options|options considered|possible solutions|positions|" +
			"pros and cons of the options|pros and cons of options|evaluation of options",
		roleAlternatives: "alternatives considered|alternatives|alternative|alternative considered|considered alternatives|" +
			"rationale and alternatives|alternative approaches|alternative solutions|alternative options|other options|" +
			"other options considered|other approaches",
		roleRejected: "rejected options|rejected alternatives|alternatives rejected|options rejected|rejected approaches|" +
			"discarded alternatives",
		roleNotes: "notes",
	},
	accepted: "accepted|approved|adopted|agreed|decided|implemented|merged|active|final|done|complete|completed|ratified|" +
		"confirmed|amended",
	proposed: "proposed|proposal|draft|pending|open|review|in review|under review|in progress|under discussion|on hold|postponed|" +
		"deferred|provisional|wip|rfc|not yet|not implemented",
	rejected: "rejected|declined|abandoned|withdrawn|discarded|dismissed|not accepted|not approved|not adopted|not chosen|" +
		"not selected",
	deprecated: "deprecated|obsolete|dead|outdated|retired|archived|reverted|revoked|reversed|invalidated|overturned|overruled|" +
		"overridden",
	supersededBy: "superseded by|superseded|superceded by|superceded|replaced by|replaced|obsoleted by",
	supersedes:   "supersedes|supercedes|superseding|replaces|obsoletes",
	endedBy: "invalidated by|reverted by|reversed by|revoked by|overturned by|overruled by|overridden by|deprecated by|" +
		"deprecated in favor of|deprecated in favour of|replaced with|superseded with",
	inPart: "partly|partially|in part|in parts|partial",
	chosen: "chosen|selected|preferred|recommended|accepted|adopted",
	against: "bad, because|bad because|bad|negative|cons|con|disadvantages|drawbacks|downsides|rejected because|rejected|" +
		"why not|why rejected|reason for rejection|rejection reason|reason",
	inFavour: "good|positive|neutral|pros|pro|advantages|benefits",
	and:      "and",
	template: "template|templates|skeleton",
	months:   "january|february|march|april|may|june|july|august|september|october|november|december",
}

var locales = []*locale{
	&english,
	{
		labels: map[role]phrases{
			roleTitle: "titre", roleStatus: "statut|état", roleDate: "date|date de décision|date de création",
			roleKeywords: "mots-clés", roleLinks: "liens", roleChangelog: "historique",
			roleBackground:   "contexte|problème|problématique",
			roleConclusion:   "décision|résultat de la décision|décision retenue|option choisie",
			roleImpact:       "conséquences",
			roleOptions:      "options envisagées|options considérées|options étudiées|avantages et inconvénients des options",
			roleAlternatives: "alternatives envisagées|alternatives considérées",
			roleRejected:     "alternatives écartées|alternatives rejetées|options écartées",
		},
		accepted: "accepté|acceptée|approuvé|approuvée|validé|validée|adopté|adoptée",
		proposed: "proposé|proposée|brouillon|en cours|en attente",
		rejected: "rejeté|rejetée|refusé|refusée|écarté|écartée", deprecated: "déprécié|dépréciée",
		supersededBy: "remplacé par|remplacée par|remplacé|remplacée", supersedes: "remplace", inPart: "partiellement|en partie",
		chosen: "retenu|retenue|choisi|choisie", against: "mauvais, car|négative, car|négatif, car|mauvais|inconvénients|contre",
		inFavour: "bon|avantages",
		and:      "et", template: "modèle|gabarit",
		months: "janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre",
	},
	{
		labels: map[role]phrases{
			roleTitle: "titel", roleStatus: "status", roleDate: "datum|entscheidungsdatum|erstellt", roleKeywords: "schlagwörter",
			roleBackground:   "kontext|hintergrund|problemstellung|ausgangslage",
			roleConclusion:   "entscheidung|ergebnis der entscheidung|ergebnis",
			roleImpact:       "konsequenzen|folgen|auswirkungen",
			roleOptions:      "betrachtete optionen|optionen|erwogene optionen|vor- und nachteile der optionen",
			roleAlternatives: "alternativen|betrachtete alternativen|erwogene alternativen",
			roleRejected:     "verworfene alternativen",
		},
		accepted: "akzeptiert|angenommen|beschlossen|entschieden|umgesetzt", proposed: "vorgeschlagen|vorschlag|entwurf|offen",
		rejected: "abgelehnt|verworfen", deprecated: "veraltet|überholt",
		supersededBy: "ersetzt durch|abgelöst durch|abgelöst", supersedes: "ersetzt", inPart: "teilweise",
		chosen: "gewählt", against: "schlecht, weil|schlecht|nachteile|dagegen|contra", inFavour: "gut|vorteile|dafür",
		and: "und", template: "vorlage",
		months: "januar|februar|märz|april|mai|juni|juli|august|september|oktober|november|dezember",
	},
	{
		labels: map[role]phrases{
			roleTitle: "título", roleStatus: "estado|estatus", roleDate: "fecha", roleKeywords: "etiquetas",
			roleLinks:      "enlaces|referencias",
			roleBackground: "contexto|problema|antecedentes", roleConclusion: "decisión|resultado de la decisión|decisión tomada",
			roleImpact: "consecuencias", roleOptions: "opciones consideradas|opciones|pros y contras de las opciones",
			roleAlternatives: "alternativas consideradas|alternativas|alternativas evaluadas",
			roleRejected:     "alternativas descartadas",
		},
		accepted: "aceptado|aceptada|aprobado|aprobada|implementado|implementada",
		proposed: "propuesto|propuesta|borrador|pendiente",
		rejected: "rechazado|rechazada|descartado|descartada", deprecated: "obsoleto|obsoleta|deprecado",
		supersededBy: "reemplazado por|reemplazado|reemplazada|sustituido|sustituida", supersedes: "reemplaza|sustituye",
		inPart: "parcialmente",
		chosen: "elegido|elegida|seleccionada", against: "malo, porque|malo|contras|desventajas|motivo|por qué no",
		inFavour: "bueno|ventajas",
		and:      "y", template: "plantilla",
		months: "enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre",
	},
	{
		labels: map[role]phrases{
			roleStatus: "situação", roleDate: "data", roleBackground: "contexto", roleConclusion: "decisão|resultado da decisão",
			roleImpact: "consequências", roleOptions: "opções consideradas|opções", roleRejected: "alternativas rejeitadas",
		},
		accepted: "aceito|aceita|aceite|aprovado|aprovada", proposed: "proposto|proposta|rascunho", rejected: "rejeitado|rejeitada",
		deprecated: "descontinuado|depreciado", supersededBy: "substituído por|substituído|substituída", supersedes: "substitui",
		chosen: "escolhido|escolhida", against: "ruim|desvantagens|por que não", inFavour: "bom|vantagens", and: "e",
		template: "modelo",
		months:   "janeiro|fevereiro|março|abril|maio|junho|julho|agosto|setembro|outubro|novembro|dezembro",
	},
	{
		labels: map[role]phrases{
			roleTitle: "titolo", roleStatus: "stato", roleDate: "data", roleBackground: "contesto", roleConclusion: "decisione",
			roleImpact: "conseguenze", roleOptions: "opzioni considerate", roleAlternatives: "alternative considerate",
			roleRejected: "alternative scartate",
		},
		accepted: "accettato|accettata|approvato|approvata", proposed: "proposto|bozza", rejected: "rifiutato|rifiutata|scartata",
		deprecated: "deprecato|deprecata", supersededBy: "sostituito da|sostituito|sostituita|superato|superata",
		supersedes: "sostituisce",
		inPart:     "parzialmente", chosen: "scelta", against: "contro|svantaggi", inFavour: "vantaggi", template: "modello",
		months: "gennaio|febbraio|marzo|aprile|maggio|giugno|luglio|agosto|settembre|ottobre|novembre|dicembre",
	},
	{
		labels: map[role]phrases{
			roleDate: "datum", roleBackground: "achtergrond", roleConclusion: "besluit|beslissing",
			roleImpact:  "gevolgen|consequenties",
			roleOptions: "overwogen opties", roleAlternatives: "alternatieven|overwogen alternatieven",
		},
		accepted: "geaccepteerd|aanvaard|goedgekeurd", proposed: "voorgesteld|concept", rejected: "afgewezen",
		deprecated:   "verouderd",
		supersededBy: "vervangen door|vervangen", supersedes: "vervangt", inPart: "deels",
		chosen: "gekozen", against: "nadelen", inFavour: "voordelen", and: "en", template: "sjabloon",
		months: "januari|februari|maart|april|mei|juni|juli|augustus|september|oktober|november|december",
	},
	{
		labels: map[role]phrases{
			roleDate: "dato", roleBackground: "kontekst|bakgrunn|bakgrund|baggrund", roleConclusion: "beslutning|beslut",
			roleImpact: "konsekvenser", roleAlternatives: "alternativer|vurderte alternativer",
		},
		accepted: "godkjent|akseptert|vedtatt|besluttet|godkänd|beslutad|godkendt|accepteret",
		proposed: "foreslått|föreslagen|foreslået|utkast",
		rejected: "avvist|avvisad|afvist", supersededBy: "erstattet av|erstattet|ersatt", supersedes: "erstatter|ersätter",
		and:    "og|och",
		months: "januar|februar|mars|april|maj|juni|juli|augusti|september|oktober|november|desember",
	},
	{
		labels: map[role]phrases{
			roleTitle: "tytuł", roleDate: "data", roleBackground: "kontekst", roleConclusion: "decyzja", roleImpact: "konsekwencje",
			roleOptions: "rozważane opcje", roleAlternatives: "alternatywy|rozważane alternatywy",
		},
		accepted: "zaakceptowany|zaakceptowana|zaakceptowane|zaakceptowano|przyjęty|przyjęta|przyjęte",
		proposed: "proponowany|proponowana|propozycja",
		rejected: "odrzucony|odrzucona", supersededBy: "zastąpiony przez|zastąpiony|zastąpiona", supersedes: "zastępuje",
		and: "i", template: "szablon",
		months: "stycznia|lutego|marca|kwietnia|maja|czerwca|lipca|sierpnia|września|października|listopada|grudnia",
	},
	{
		labels: map[role]phrases{
			roleTitle: "başlık", roleStatus: "durum", roleDate: "tarih", roleBackground: "bağlam", roleConclusion: "karar",
			roleImpact: "sonuçlar", roleAlternatives: "alternatifler",
		},
		accepted: "kabul edildi|onaylandı", proposed: "önerildi|taslak", rejected: "reddedildi", and: "ve", template: "şablon",
		months: "ocak|şubat|mart|nisan|mayıs|haziran|temmuz|ağustos|eylül|ekim|kasım|aralık",
	},
	{
		labels: map[role]phrases{
			roleTitle: "tiêu đề", roleStatus: "trạng thái", roleDate: "ngày", roleBackground: "bối cảnh",
			roleConclusion: "quyết định",
			roleImpact:     "hệ quả", roleAlternatives: "phương án thay thế",
		},
		accepted: "đã chấp nhận|chấp nhận|đã duyệt", proposed: "đề xuất", rejected: "từ chối", and: "và",
	},
	{
		labels: map[role]phrases{
			roleTitle: "заголовок|название", roleStatus: "статус", roleDate: "дата", roleKeywords: "теги", roleLinks: "ссылки",
			roleBackground: "контекст|проблема", roleConclusion: "решение|принятое решение|рішення",
			roleImpact:       "последствия|наслідки",
			roleOptions:      "рассмотренные варианты|варианты",
			roleAlternatives: "альтернативы|рассмотренные альтернативы|альтернативи",
			roleRejected:     "отвергнутые альтернативы|отклонённые варианты",
		},
		accepted: "принято|принят|принята|утверждено|реализовано|прийнято", proposed: "предложено|предложен|черновик|запропоновано",
		rejected: "отклонено|отклонён|відхилено", deprecated: "устарело|устарел",
		supersededBy: "заменено|заменён|заменена|замінено", supersedes: "заменяет", inPart: "частично",
		chosen: "выбран|выбрано", against: "минусы|недостатки", inFavour: "плюсы|преимущества", and: "и", template: "шаблон",
		months: "января|февраля|марта|апреля|мая|июня|июля|августа|сентября|октября|ноября|декабря",
	},
	{
		labels: map[role]phrases{
			roleTitle: "标题|標題", roleStatus: "状态|狀態", roleDate: "日期|决策日期|创建日期|決策日期|时间", roleKeywords: "标签|关键词",
			roleBackground: "背景|上下文|问题|問題|脈絡", roleConclusion: "决策|决定|结论|决策结果|決策|結論", roleImpact: "后果|影响|结果|後果|影響",
			roleOptions:      "候选方案|考虑的方案|可选方案|方案对比",
			roleAlternatives: "备选方案|替代方案|考虑过的方案|其他方案|備選方案", roleRejected: "被否决的方案|否决的方案",
		},
		accepted: "已接受|接受|采纳|批准|通过|已实施|已决定|採納", proposed: "提议|草案|草稿|待定|提議", rejected: "已拒绝|拒绝|否决|不采纳|拒絕",
		deprecated: "已废弃|废弃|弃用|棄用", supersededBy: "已被取代|已取代|已替代", supersedes: "取代|替代", inPart: "部分",
		chosen: "采用|选定|采纳|推荐", against: "缺点|劣势|否决原因|不选原因", inFavour: "优点|优势", and: "与|和|及", template: "模板|範本",
	},
	{
		labels: map[role]phrases{
			roleTitle: "タイトル", roleStatus: "ステータス|状態", roleDate: "日付|決定日|作成日", roleKeywords: "タグ",
			roleBackground: "コンテキスト|背景|文脈|課題", roleConclusion: "決定|決定事項|決定内容|意思決定", roleImpact: "結果|影響|帰結",
			roleOptions: "検討した選択肢|選択肢", roleAlternatives: "代替案|検討した代替案", roleRejected: "却下した案",
		},
		accepted: "承認済み|承認|採用|採択|受理|決定", proposed: "提案中|提案|検討中|ドラフト", rejected: "却下|不採用|棄却", deprecated: "非推奨|廃止",
		supersededBy: "置換済み|置換|置き換え済み", inPart: "一部",
		chosen: "採用", against: "デメリット|欠点|短所|却下理由", inFavour: "メリット|利点|長所", and: "と", template: "テンプレート",
	},
	{
		labels: map[role]phrases{
			roleTitle: "제목", roleStatus: "상태", roleDate: "날짜|일자|작성일|결정일", roleBackground: "맥락|배경|컨텍스트",
			roleConclusion: "결정|결정 사항", roleImpact: "결과|영향", roleAlternatives: "대안|고려한 대안|검토한 대안",
		},
		accepted: "승인됨|승인|채택|수락|확정", proposed: "제안됨|제안|초안", rejected: "거부|기각", deprecated: "폐기", supersededBy: "대체됨",
		inPart: "일부", chosen: "채택", against: "단점", inFavour: "장점", and: "및", template: "템플릿",
	},
}
