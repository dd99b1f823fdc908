// Exported by Move Ordering Workbench 0.3.0.
//
// classical: The textbook order: hash move, good captures, killers, countermove, history, losing captures.
// Held out: no figure was measured for this export.
//
// The first rule that matches scores a move, and a move that none matches scores 0. Higher goes first. Scores are
// whole numbers: multiply in 64 bits, and round every division down, below zero too.
//   The hash move is searched first, before any move is scored.
//   1. losing-captures (if tactical and see < 0): -1000000 + mvv_lva
//   2. captures (if tactical): 3000000 + mvv_lva
//   3. killers (if killer): 2000000 + killer
//   4. countermove (if countermove): 2000000
//   5. quiets (any move): history

// Switches
static const int ORDER_HASH_MOVE = 1;  // 0 false, 1 true
static const int ORDER_STAGED = 0;  // 0 false, 1 true
static const int ORDER_STAGE_FLOOR = 0;
static const int ORDER_TIE_SEED = 0;

// Rule losing-captures
static const int RULE_LOSING_CAPTURES_WHEN_SEE = 0;  // see < this
static const int RULE_LOSING_CAPTURES_BASE = -1000000;
static const int RULE_LOSING_CAPTURES_MVV_LVA_WEIGHT = 1;

// Rule captures
static const int RULE_CAPTURES_BASE = 3000000;
static const int RULE_CAPTURES_MVV_LVA_WEIGHT = 1;

// Rule killers
static const int RULE_KILLERS_BASE = 2000000;
static const int RULE_KILLERS_KILLER_WEIGHT = 1;

// Rule countermove
static const int RULE_COUNTERMOVE_BASE = 2000000;

// Rule quiets
static const int RULE_QUIETS_BASE = 0;
static const int RULE_QUIETS_HISTORY_WEIGHT = 1;

// Term tactical: 1 for a capture or a promotion.

// Term see: What the exchange on the target square wins, in centipawns; 0 or less for a quiet move.

// Term mvv_lva: A capture's cell in a table by victim and attacker (`no_victim` for a plain promotion), plus
// `queening`.
// victim: pawn, knight, bishop, rook, queen; attacker: pawn, knight, bishop, rook, queen, king
static const int MVV_LVA_TABLE[5][6] = {
    { 7,  6,  5,  4,  3,  2},
    {15, 14, 13, 12, 11, 10},
    {23, 22, 21, 20, 19, 18},
    {31, 30, 29, 28, 27, 26},
    {39, 38, 37, 36, 35, 34},
};
static const int MVV_LVA_NO_VICTIM = -1;
static const int MVV_LVA_QUEENING = 40;

// Term killer: `slots` for this ply's newest killer, down to 1 for its oldest; else 0.
static const int KILLER_SLOTS = 2;
static const int KILLER_REPEAT = 0;  // 0 to-front, 1 stays
static const int KILLER_ADMIT = 0;  // 0 quiet, 1 all

// Term countermove: 1 for the reply stored under the previous move's squares.
static const int COUNTERMOVE_BY_SIDE = 1;  // 0 false, 1 true
static const int COUNTERMOVE_ADMIT = 0;  // 0 quiet, 1 all

// Term history: The move's history. By default it grows by depth squared, up to `limit`.
static const int HISTORY_INDEX = 0;  // 0 side-from-to, 1 from-to, 2 piece-to
static const int HISTORY_ADMIT = 0;  // 0 quiet, 1 all
static const int HISTORY_UPDATE = 0;  // 0 capped, 1 bounded
static const int HISTORY_LIMIT = 1000000;
static const int HISTORY_BONUS_SQUARE = 1;
static const int HISTORY_BONUS_LINEAR = 0;
static const int HISTORY_BONUS_CONSTANT = 0;
static const int HISTORY_PENALTY = 0;
static const int HISTORY_AGEING = 100;

// Test vectors: position, move, score, rule. The node is the root of a search to depth 1, with the window -32000 to
// 32000, an empty table and empty memory.
static const struct { const char* fen; const char* move; int score; const char* rule; } TEST_VECTORS[70] = {
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7a8q", 3000071, "captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7a8r", 3000031, "captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7a8b", 3000031, "captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7a8n", 3000031, "captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "e5f6", 3000015, "captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "e5d6", 3000007, "captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "a1b1", 0, "quiets"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "c1b2", 0, "quiets"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "c1d2", 0, "quiets"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "c1a3", 0, "quiets"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "c1e3", 0, "quiets"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "c1f4", 0, "quiets"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "e1g1", 0, "quiets"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7b8q", -999961, "losing-captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7b8r", -1000001, "losing-captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7b8b", -1000001, "losing-captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7b8n", -1000001, "losing-captures"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2a1q", 3000071, "captures"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2a1r", 3000031, "captures"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2a1b", 3000031, "captures"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2a1n", 3000031, "captures"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "e4f3", 3000007, "captures"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "a8b8", 0, "quiets"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "a8c8", 0, "quiets"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "a8d8", 0, "quiets"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "e8c8", 0, "quiets"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "e8d8", 0, "quiets"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "e8f8", 0, "quiets"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "e8g8", 0, "quiets"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "e8d7", 0, "quiets"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2b1q", -999961, "losing-captures"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2b1r", -1000001, "losing-captures"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2b1b", -1000001, "losing-captures"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2b1n", -1000001, "losing-captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "g5f6", 3000039, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "d7f6", 3000038, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "e7f6", 3000037, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "f4f6", 3000036, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c6f6", 3000035, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "b4c5", 3000031, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "d7c5", 3000030, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "e7c5", 3000029, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2a2", 3000028, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "h3g4", 3000023, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "b6d5", 3000022, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "e4d5", 3000021, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "f4g4", 3000020, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "g3g4", 3000018, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "b3a4", 3000015, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "b6a4", 3000014, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "e4g2", 3000013, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2g2", 3000012, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "g3g2", 3000010, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "b3c4", 3000007, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "b6c4", 3000006, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "g3h2", 3000002, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2c1", 0, "quiets"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2b2", 0, "quiets"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2d2", 0, "quiets"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2e2", 0, "quiets"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2f2", 0, "quiets"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2c3", 0, "quiets"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c6c5", -999973, "losing-captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c6d5", -999981, "losing-captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c6a4", -999989, "losing-captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "e4d3", -999995, "losing-captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2c4", -999996, "losing-captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c6c7", -999997, "losing-captures"},
    {"8/N3r1p1/nKbrPP2/p1pP2P1/B5Qn/2RNp1Bk/1b1q2R1/8 b - - 0 1", "h3g4", 3000034, "captures"},
    {"8/N3r1p1/nKbrPP2/p1pP2P1/B5Qn/2RNp1Bk/1b1q2R1/8 b - - 0 1", "h3g2", 3000026, "captures"},
};

// `workbench import` rebuilds the orderer from the constants above and these lines, which a port can omit.
// |{"format":1,"kind":"export","orderer":{"name":"classical","description":"The textbook order: hash move, good captu|
// |res, killers, countermove, history, losing captures.","hash_move":{"$":"ORDER_HASH_MOVE","of":[false,true]},"stage|
// |d":{"$":"ORDER_STAGED","of":[false,true]},"stage_floor":{"$":"ORDER_STAGE_FLOOR"},"tie_seed":{"$":"ORDER_TIE_SEED"|
// |},"at_once":[],"rule":[{"name":"losing-captures","enabled":true,"when":["tactical",{"$":"RULE_LOSING_CAPTURES_WHEN|
// |_SEE","after":"see < "}],"base":{"$":"RULE_LOSING_CAPTURES_BASE"},"add":{"mvv_lva":{"weight":{"$":"RULE_LOSING_CAP|
// |TURES_MVV_LVA_WEIGHT"}}}},{"name":"captures","enabled":true,"when":["tactical"],"base":{"$":"RULE_CAPTURES_BASE"},|
// |"add":{"mvv_lva":{"weight":{"$":"RULE_CAPTURES_MVV_LVA_WEIGHT"}}}},{"name":"killers","enabled":true,"when":["kille|
// |r"],"base":{"$":"RULE_KILLERS_BASE"},"add":{"killer":{"weight":{"$":"RULE_KILLERS_KILLER_WEIGHT"}}}},{"name":"coun|
// |termove","enabled":true,"when":["countermove"],"base":{"$":"RULE_COUNTERMOVE_BASE"},"add":{}},{"name":"quiets","en|
// |abled":true,"when":[],"base":{"$":"RULE_QUIETS_BASE"},"add":{"history":{"weight":{"$":"RULE_QUIETS_HISTORY_WEIGHT"|
// |}}}}],"terms":{"tactical":{"use":"tactical"},"see":{"use":"see"},"mvv_lva":{"use":"mvv_lva","table":{"$":"MVV_LVA_|
// |TABLE"},"no_victim":{"$":"MVV_LVA_NO_VICTIM"},"queening":{"$":"MVV_LVA_QUEENING"}},"killer":{"use":"killer","slots|
// |":{"$":"KILLER_SLOTS"},"repeat":{"$":"KILLER_REPEAT","of":["to-front","stays"]},"admit":{"$":"KILLER_ADMIT","of":[|
// |"quiet","all"]}},"countermove":{"use":"countermove","by_side":{"$":"COUNTERMOVE_BY_SIDE","of":[false,true]},"admit|
// |":{"$":"COUNTERMOVE_ADMIT","of":["quiet","all"]}},"history":{"use":"history","index":{"$":"HISTORY_INDEX","of":["s|
// |ide-from-to","from-to","piece-to"]},"admit":{"$":"HISTORY_ADMIT","of":["quiet","all"]},"update":{"$":"HISTORY_UPDA|
// |TE","of":["capped","bounded"]},"limit":{"$":"HISTORY_LIMIT"},"bonus_square":{"$":"HISTORY_BONUS_SQUARE"},"bonus_li|
// |near":{"$":"HISTORY_BONUS_LINEAR"},"bonus_constant":{"$":"HISTORY_BONUS_CONSTANT"},"penalty":{"$":"HISTORY_PENALTY|
// |"},"ageing":{"$":"HISTORY_AGEING"}}}}}|
