"""How people and spreadsheets spell totals, dates and the names of columns."""

import re

SUM = r"(?:(?:grand |sub-?)?totals?|totale|sum|summe|suma|somme|gesamt)"
SUMMARY = rf"^(?i:(?:{SUM}|mean|average|avg|median|count|min|max|std|stdev|sd)\.?(?:[ :(].*)?)$"
CLASS_NAME = re.compile(r"(?i)(class|classes|labels?|target|class[ _]label)(\.\d+)?")
IDENTIFIER = re.compile(
    r"(?i:|#|(.*[ _.-])?(id|uuid)|id[ _.-].*|idx|index|no\.|nr\.?|row|row[ _.-]?(no\.?|num|number|names?)"
    r"|rowid|unnamed: \d+)|.*[a-z](Id|ID)"
)
REMARKS = re.compile(r"(?i)(note|remark|comment)s?|")
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = (
    rf"^(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{{4}})|\d\d?[ -]{_MONTH}[ -]\d{{2,4}}"
    rf"|{_MONTH} \d\d?,? \d{{4}}|(?:19|20)\d\d(?:-(?:0[1-9]|1[0-2])|Q[1-4]))(?:,?[ T]\d\d?:\d\d.*)?$"
)
