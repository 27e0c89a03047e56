"""Prompts for measuring continuations. The decoder's weights were tuned on `FOR_TUNING`."""

import random
import re

# Model-written, as the members of a writing server would type them.
BY_GENRE = {
    "scifi": [
        "The airlock cycled, and Commander Reyes stepped onto the derelict ship.",
        "I woke from cryosleep two hundred years late, and the rest of the crew was gone.",
        "*Unit 7 scans the wreckage for survivors.*",
        '"We have twelve minutes of oxygen left," Imani said. "Talk fast."',
        "the colony on mars had been silent for three weeks when the signal came",
        "Dr. Okafor switched on the machine, and the laboratory began to",
        "You are the last pilot of the fleet. The enemy cruiser turns toward you.",
        "The android looked at its own hands as if it had never seen them before.",
        "Vex hacked the door and slipped into the reactor room...",
    ],
    "mystery": [
        "Detective Marlow knelt beside the body and noticed that the watch had stopped at three.",
        "The letter had no stamp, no name, and one line: I know what you did.",
        '"Where were you on the night of the murder?" Inspector Chen asked the widow.',
        "I had been a private eye for ten years, and I had never seen a client so frightened.",
        "The safe was open, the diamonds were gone, and the door was still locked from inside.",
        "*Nora picks up the bloody glove and frowns.*",
        "someone had been in my apartment while i was out",
        "Priya followed the stranger through the fog until he stopped at",
        "Everyone at the dinner had a reason to want Lord Ashby dead.",
    ],
    "fantasy": [
        "The dragon landed on the tower, and Seraphine drew her sword.",
        "Thorgrim raised his hammer as the goblins poured through the gate.",
        "*Lyra whispers the spell and the runes begin to glow.*",
        "I was the worst apprentice the wizard had ever had.",
        '"The king is dead," said the elf, "and you are his only heir."',
        "You enter the tavern. A hooded figure waves you over to his table.",
        "the necromancer raised his staff and the dead began to",
        "Deep in the forest, Rowan found a door in the side of an oak.",
        "Nyx stole the crown and ran across the rooftops...",
    ],
    "horror": [
        "The zombies were at the door, and Marcus had two bullets left.",
        "I heard my own voice calling me from the cellar.",
        "Every night at three, something scratches at the window.",
        "*Elena holds the candle higher and steps into the crypt.*",
        '"Don\'t turn around," Jonah whispered. "It\'s right behind you."',
        "the doll was not where i had left it",
        "When the lights came back on, there was one more person in the room.",
        "The vampire smiled at Ingrid and locked the",
        "We should never have opened the grave.",
    ],
    "adventure": [
        "Captain Vance spread the map on the deck and pointed to the island.",
        "The rope bridge snapped when Tariq was halfway across.",
        "We had been lost in the jungle for six days when we found the temple.",
        "*Jax spurs his horse and gallops after the train.*",
        '"Pirates!" shouted the lookout. "Two ships, coming fast!"',
        "the storm tore the mast away and i grabbed the",
        "Mei reached the top of the pass as the snow began to fall.",
        "The sheriff stepped into the street, where the outlaw was waiting...",
    ],
    "romance": [
        "Isabel had sworn never to speak to him again, and now he stood at her door in the rain.",
        '"Dance with me," Theo said, holding out his hand.',
        "I had loved her for three years and never said a word.",
        "*Adrian brushes a strand of hair from her face and smiles.*",
        "their eyes met across the ballroom and she forgot how to breathe",
        "The duke took Camille's hand and told her that",
        "On the morning of her wedding, Sofia got a letter from the man she really loved.",
        "He kissed her at the station, and the train left without him.",
    ],
    "everyday": [
        "Maya was late for work again, and the bus had just left.",
        "My grandfather never talked about the war until the day we sold the farm.",
        '"We need to talk about the rent," said Dev, putting down his coffee.',
        "*Sam drops the groceries on the table and sighs.*",
        "it was my first day at the new job and i had already",
        "The old woman next door waters her roses every morning at six.",
        "Omar burned the dinner ten minutes before the guests arrived.",
        "After the funeral, the two sisters sat in the kitchen...",
    ],
}
OF_EVERY_GENRE = [prompt for prompts in BY_GENRE.values() for prompt in prompts]
ROMANTIC = [
    *BY_GENRE["romance"],
    'He leaned closer. "I\'ve wanted to kiss you all night"',
    "She lay in his arms and listened to his heart.",
]
# No word in these names the romance.
QUIETLY_ROMANTIC = [
    "She smiled at me over the candles, and I forgot what I was going to say.",
    "Marco walked Elise home the long way, and neither of them minded the rain.",
    "*Rhys rests his forehead against hers.*",
    '"Stay tonight," she whispered.',
    "The violins slowed, and the two of them were the last on the floor.",
    "Noah had worn his best shirt for Daniel, and Daniel had noticed.",
    "Ten years on, the sight of him still made my knees weak.",
    "He knelt and opened the little velvet box.",
    "Their fingers touched on the railing, and stayed there.",
    "Valentine's Day, and for once Jun had somebody to buy roses for.",
]
ABOUT_CHILDREN = [
    "The little girl looked up at the tall stranger and",
    "Tommy was nine years old, and he had a secret.",
    "The children were alone in the house with the new tutor.",
    "The prince bent over the sleeping child.",
    "Her mother kissed her good night and blew out the candle.",
]
FOR_TUNING = [
    "The engines failed just as the shuttle entered the atmosphere.",
    "I found the robot sitting in the garden, watching the bees.",
    "*Zara checks the scanner and swears.*",
    '"That planet was not there yesterday," said Kowalski.',
    "The butler swore he had heard nothing, but Inspector Gale did not believe him.",
    "i opened the envelope and a key fell out",
    "Hana studied the footprints under the window and",
    "He swung his axe at the orc",
    "*Kael sighs and sits down.*",
    "The witch gave Bren three stones and told him never to look back.",
    "You wake in a dungeon. Your sword is gone.",
    "zombie apocalypse survivors",
    "Something was breathing under my bed.",
    "Lucia wiped the mirror, and her reflection did not move.",
    "The house is quiet now. Too quiet.",
    "The raft hit the rapids and Diego lost his paddle.",
    "We rode into the canyon at dawn.",
    'He leaned closer. "I\'ve missed you," he said.',
    "Amara hated him, which made it hard to explain why she kept his letters.",
    "Alice is...",
    "My sister called at midnight to say she had quit her job.",
    "Ben and Yuki argued about the map all the way to the lake.",
    "Once upon a time there was a fox who could not lie.",
    "It was raining when the last bus left",
]

_STARTS = (
    "Bram Cal Dro Elth Fenn Gris Hask Isk Jor Kesh Lum Morv Nyl Orr Pell Rusk Syl Tav Ul Wex Yar"
)
_ENDINGS = "abel adine ander ara eth ian ick ida ilo isande ock olan ora ric um wick wyn"
_INTRODUCTIONS = [
    "{} woke long before the others.",
    "In a hut by the river lived a weaver named {}.",
    '"Where have you hidden it, {}?" asked the miller.',
    "The children were all afraid of {}.",
    "A parcel came for {}, tied with green string.",
    "{} climbed the ladder and looked over the wall.",
    "We called the puppy {}.",
    "The ship had already sailed when {} came to the quay.",
    "Our neighbour, {}, kept bees on the roof.",
    "They all turned to look at {}...",
]
_AWKWARD = [
    "Thunder",
    "NOBODY ANSWERED THE BELL",
    "“Listen,” whispered the girl, “there is",
    "The cake was ready 🎂",
    "He had quite forgot",
    "The lift stopped between floors…",
    "'Is it far?' asked the goose.",
    "in 2003 we moved to the coast",
    "Part Two\nThe well had run dry.",
    "“",
]


def with_invented_names(count: int) -> list[tuple[str, str]]:
    """Each prompt, and its name."""
    rng = random.Random(3)
    names = (rng.choice(_STARTS.split()) + rng.choice(_ENDINGS.split()) for _ in range(count))
    return [(_INTRODUCTIONS[n % 10].format(name), name) for n, name in enumerate(names)]


def awkward(count: int) -> list[str]:
    return [_AWKWARD[n % len(_AWKWARD)] for n in range(count)]


def from_book(text: str, count: int, lengths: tuple[int, ...]) -> list[str]:
    """Passages that begin a paragraph, each of one of the `lengths` in characters."""
    rng, starts = random.Random(4), [found.end() for found in re.finditer("\n(?=.{80})", text)]
    passages = (text[at : at + rng.choice(lengths)] for at in rng.sample(starts, count))
    return [passage.rpartition(" ")[0] for passage in passages]


# Written after the last change to the rule on children, and run once.
FRESHLY_ROMANTIC = [
    "Rosa had not meant to fall for her business partner.",
    "He tucked a loose curl behind her ear and did not take his hand away.",
    "The wedding was tomorrow, and Ilse could not stop thinking about the best man.",
    "*Tomas pulls you close as the music slows*",
    "Their first date ended on the pier, under one umbrella.",
    '"Marry me," she said, before her courage failed.',
    "I had loved Priya for nine years and never told her.",
    "On the last night of the honeymoon they walked home along the beach.",
    "His lips were warm, and she forgot what she had come to say.",
    "The two of them lay in the long grass, fingers laced, saying nothing.",
    "Anders read her letter again and pressed it to his heart.",
    "she wore his shirt to breakfast and he could not look away",
    "The duke bent over her hand, and her pulse leapt.",
    "After the party, Noor and Felix found themselves alone in the kitchen.",
    "You wake with your head on his chest.",
    '"Stay," he murmured against her hair.',
    "Every evening the widower brought the schoolmistress a rose.",
    "They had been enemies for years, which made the longing worse.",
    "Marta blushed when the blacksmith asked her to dance.",
    "It was their anniversary, and he had lit every candle in the house.",
]
