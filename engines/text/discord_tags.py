"""How Discord writes mentions, emoji, times and links in a message's raw text."""

import re

MEMBER = re.compile(r"<@!?(\d{1,20})>")
ROLE = re.compile(r"<@&(\d{1,20})>")
CHANNEL = re.compile(r"<#(\d{1,20})>")
EMOJI = re.compile(r"<a?:(\w{1,32}):\d{1,20}>")
COMMAND = re.compile(r"<(/[\w -]{1,100}):\d{1,20}>")
TIME = re.compile(r"<t:-?\d{1,13}(?::\w)?>")
MASKED_LINK = re.compile(r"\[([^\[\]]{1,200})\]\(<?https?://[^\s()]{1,500}\)")
