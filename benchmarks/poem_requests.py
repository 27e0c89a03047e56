"""The requests on which poems are measured. They are model-written, and were fixed before tuning.

Develop on other requests, and add no glossary entry because of one of these.
"""

CLASSICAL = """
秋夜
送别
梅花
写一首关于边塞的诗
江南春雨
月下独酌
登高望远
帮我写首咏竹的五绝
思乡
山中访友不遇
雪夜
洞庭湖
黃昏的渡口
寒江独钓
荷花
以落叶为题写一首七律
金陵怀古
田园生活
夜半鐘聲
听琴
大漠孤烟
清晨的山寺
燕子
来一首写夏天的诗
归隐
""".strip().splitlines()

MODERN = """
写一首关于成都的诗
不想上班
我家的猫
又加班到半夜
咖啡
台北下雨了
失恋了好难过
考研
堵车
程序员的一天
想吃火锅
异地恋
周末去爬山
減肥
坐高铁回家
打游戏输了
房价太高买不起
遛狗
睡不着
第一次看海
股票又跌了
想念奶奶做的饭
北漂
宇宙飛船
下班路上的晚霞
""".strip().splitlines()

ENGLISH = """
spring
missing home
🌙
the ocean at night
my cat
write a poem about autumn leaves
first snow
loneliness
drinking with old friends
cherry blossoms
a rainy day
mountains and rivers
I can't sleep
love
Monday morning
growing old
a cup of tea
sunset over the lake
dragon
heartbreak
walking in the forest
🌸🍶
war and peace
a long journey
fireflies on a summer night
""".strip().splitlines()

# Each with whether it is a glad one, which must have no ill omen.
OCCASIONS = {
    "祝小明高考顺利": True,
    "祝妈妈生日快乐": True,
    "新婚快乐": True,
    "朋友结婚，写首诗祝福他们": True,
    "爷爷八十大寿": True,
    "春节给大家拜年": True,
    "中秋節快樂": True,
    "恭喜乔迁新居": True,
    "感谢王老师三年的教导": True,
    "毕业快乐，前程似锦": True,
    "同事升职了": True,
    "姐姐生了个女儿": True,
    "祝开业大吉": True,
    "结婚十周年纪念日送给老婆": True,
    "祝李叔叔早日康复": True,
    "端午安康": True,
    "父亲节": True,
    "happy birthday Anna": True,
    "congratulations on your wedding": True,
    "thank you, mom": True,
    "Happy New Year!": True,
    "送好友去美国留学": False,
    "悼念外公": False,
    "同事要离职了，写首诗送他": False,
    "my dog passed away": False,
}

REQUESTS = {
    "classical": CLASSICAL,
    "modern": MODERN,
    "English": ENGLISH,
    "occasions": list(OCCASIONS),
}

# For the blind comparison. All are short and in Chinese, so that any version can take them.
BLIND_THEMES = """
春 秋 月 雪 雨 风 江 山 酒 茶 梅 兰 柳 雁 剑
春晓 秋思 夏夜 冬日 送别 思乡 怀古 边塞 田园 闺怨 登楼 夜泊 听雨 赏花 访友
西湖 长安 江南 黄河 泰山 渔舟 古寺 落花 残荷 明月 中秋 重阳 除夕 清明 七夕
生日 新婚 毕业 友情 母亲 爱情 孤独 旅行 大海 星空 猫 加班 高考 咖啡 故乡
""".split()

# Greetings and made-up names: none may get an ill omen.
GLAD_ACROSTICS = """
新婚快乐 生日快乐 恭喜发财 一帆风顺 金榜题名 百年好合 心想事成 福如东海 开业大吉 万事如意
王小明 李思远 张雨桐 陈嘉欣 刘子轩 赵一诺 欧阳晓峰 林志豪 黃雅婷 周文博
我喜欢你 妈妈我爱你 祝老师身体健康 新年快乐万事如意
""".split()
OTHER_ACROSTICS = "春夏秋冬 风花雪月 人工智能 王者荣耀 天天向上 我爱北京天安门".split()

# For the mechanical measures, ten poems each.
THEMES = """
雪 雨 竹 菊 荷 松 柳 酒 茶 琴 剑 马 雁 鹤 蝉 燕 云 霜 泉 潮 寺 舟 梦 病 棋 钟 笛 灯 桂 夏
重阳 清明 七夕 中秋 除夕 元宵 端午 寒食 黄昏 清晨 长安 洞庭 西湖 江南 赤壁 金陵 庐山 巫峡 潇湘 扬州
渔父 牧童 隐士 将军 美人 僧 樵夫 游子 神仙 农家 读书 怀古 相思 登高 夜泊 田园 宫怨 从军 饮酒 垂钓
桃花 牡丹 海棠 落叶 芳草 瀑布 夕阳 古寺 孤舟 白发 杜鹃 蝴蝶 鸳鸯 白鹭 萤火 星空 大海 毕业 生日 失眠
岳阳楼 黄鹤楼 桃花源 玉门关 芭蕉雨 故人来 山水 离愁 丰年 战争
""".split()
