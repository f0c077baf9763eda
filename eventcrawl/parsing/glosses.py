"""English for the generic words of scripts that put no spaces between words."""

from __future__ import annotations

import re

_TERMS = {
    "cancelled": "中止 取消",
    "postponed": "延期",
    "soldout": "完売 售罄",
    "concert": "コンサート 演奏会 演唱会 演唱會 音乐会 音樂會",
    "live": "ライブ",
    "tour": "ツアー 巡演 巡回",
    "performance": "公演 演出",
    "exhibition": "展覧会 展览 展覽",
    "workshop": "ワークショップ 工作坊",
    "storytime": "おはなし会 読み聞かせ",
    "matinee": "昼の部 昼公演 午场 午場",
    "late": "夜の部 夜公演 晚场 晚場",
    "parking": "駐車券 駐車場 停车 停車",
    "museum": "美術館 美术馆 博物館 博物馆",
    "library": "図書館 图书馆 圖書館",
    "theatre": "劇場 剧场 剧院 劇院 シアター",
    "cinema": "シネマズ シネマ 影城 电影院 電影院",
    "hall": "ホール 会館 音乐厅 音樂廳",
    "centre": "センター 中心",
    "park": "公園 公园",
    "stadium": "スタジアム 体育场 體育場",
    "venue": "会場 場所 地点 地點",
    "tba": "未定 待定",
    "online": "线上 線上",
}
_ENGLISH = {term: english for english, terms in _TERMS.items() for term in terms.split()}
_TERM = "|".join(sorted(_ENGLISH, key=len, reverse=True))


def gloss(text: str) -> str:
    return re.sub(_TERM, lambda match: f" {_ENGLISH[match[0]]} ", text)
