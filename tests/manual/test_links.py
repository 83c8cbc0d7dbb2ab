import re

from pages import FENCED, PAGES, ROOT, text_of


def prose(page):
    return FENCED.sub("", text_of(page))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    known, broken = {ROOT / page: anchors(page) for page in PAGES}, []
    for page in PAGES:
        for file, anchor in re.findall(r"(?<!\\)\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = ((ROOT / page).parent / file).resolve() if file else ROOT / page
            if not target.exists() or (anchor and anchor not in known[target]):
                broken.append(f"{page}: {file}#{anchor}")
    assert broken == []
