"""A simulated server with a member and an admin."""

import discord


class Server:
    def __init__(self, env):
        guild = env.create_guild()
        managers = guild.create_role("managers", permissions=discord.Permissions(manage_guild=True))
        self.guild, self.channel = guild, guild.create_text_channel("general")
        self.member = guild.add_member(env.create_user("member"))
        self.admin = guild.add_member(env.create_user("admin"), roles=[managers])

    async def ask(self, command, **options):
        return await self._run(self.member, command, options)

    async def administer(self, command, **options):
        return await self._run(self.admin, command, options)

    async def _run(self, actor, command, options):
        result = await actor.slash(self.channel, command, **options)
        assert result.acknowledged
        return result.response or result.followups[-1]


def last_payload(env):
    payload = env.http_requests[-1].json
    return payload.get("data", payload)
