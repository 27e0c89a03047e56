"""What members do in a simulated server, and what they then see."""

import csv
import io

import simcord


async def configure(server, **settings):
    for key, value in settings.items():
        reply = await server.administer("settings set", key=key, value=str(value))
    return reply.content


async def press(member, message, label):
    """The reply, or the private word that came in its place."""
    result = await member.click(message, label=label)
    assert result.acknowledged
    return result.followups[-1] if result.followups else result.response


async def fill_in(member, message, label, **values):
    result = await member.submit_modal(await member.click(message, label=label), values)
    assert result.acknowledged
    return result.response or result.followups[-1]


async def forget(member, channel):
    question = (await member.slash(channel, "forget")).response
    return await press(member, question, "Delete my data")


async def read_it_all(member, message):
    """What is shown, and what is in the file."""
    result = await member.click(message, label="Read it all")
    messages = [result.response, *result.followups]
    assert all(each.ephemeral for each in messages)
    (file,) = messages[-1].attachments
    return [each.content for each in messages], (await file.read()).decode()


async def exported(member, message, label="Export"):
    (file,) = (await press(member, message, label)).attachments
    return list(csv.DictReader(io.StringIO((await file.read()).decode("utf-8-sig"), newline="")))


def controls(message):
    return [each for row in message.components for each in row["components"]]


def labels(message):
    return [each["label"] for each in controls(message) if "label" in each]


async def choose(member, message, index):
    (menu,) = [each for each in controls(message) if "options" in each]
    value = menu["options"][index]["value"]
    return (await member.select(message, [value], custom_id=menu["custom_id"])).response


def body(message):
    """Without the small print."""
    text = message.content or message.embeds[0].description
    return text.partition("\n-# ")[0]


def stored_bytes(data_dir):
    return b"".join(path.read_bytes() for path in data_dir.glob("inkwright.db*"))


def speak(monkeypatch, locale):
    def localised(*arguments, original=simcord.interactions.base_payload, **options):
        record, payload = original(*arguments, **options)
        return record, payload | {"locale": locale}

    monkeypatch.setattr(simcord.interactions, "base_payload", localised)
