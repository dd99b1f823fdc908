// Exported by Move Ordering Workbench 0.1.0.
//
// vipermate: ViperMate: the hash move, then captures by a hand-made table.
// Held out: no figure was measured for this export.
//
// The first rule that matches scores a move, and a move that none matches scores 0. Higher goes first. Scores are
// whole numbers: multiply in 64 bits, and round every division down, below zero too.
//   The hash move is searched first, before any move is scored.
//   1. captures (if capture): mvv_lva

// Switches
static const int ORDER_HASH_MOVE = 1;  // 0 false, 1 true
static const int ORDER_STAGED = 0;  // 0 false, 1 true
static const int ORDER_STAGE_FLOOR = 0;
static const int ORDER_TIE_SEED = 0;

// Rule captures
static const int RULE_CAPTURES_BASE = 0;
static const int RULE_CAPTURES_MVV_LVA_WEIGHT = 1;

// Term capture: 1 for a capture, en passant too.

// Term mvv_lva: A capture's cell in a table by victim and attacker (`no_victim` for a plain promotion), plus
// `queening`.
// victim: pawn, knight, bishop, rook, queen; attacker: pawn, knight, bishop, rook, queen, king
static const int MVV_LVA_TABLE[5][6] = {
    { 900,  700,  700,  500,  200,   80},
    {1100,  900,  900,  700,  400,  280},
    {1100,  900,  900,  700,  400,  280},
    {1300, 1100, 1100,  900,  600,  480},
    {1600, 1400, 1400, 1200,  900,  780},
};
static const int MVV_LVA_NO_VICTIM = 0;
static const int MVV_LVA_QUEENING = 0;

// Test vectors: position, move, score, rule. The node is the root of a search to depth 1, with the window -32000 to
// 32000, an empty table and empty memory.
static const struct { const char* fen; const char* move; int score; const char* rule; } TEST_VECTORS[70] = {
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7a8q", 1300, "captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7a8r", 1300, "captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7a8b", 1300, "captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7a8n", 1300, "captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "e5f6", 1100, "captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "e5d6", 900, "captures"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "a1b1", 0, "no rule"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "c1b2", 0, "no rule"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "c1d2", 0, "no rule"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "c1a3", 0, "no rule"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "c1e3", 0, "no rule"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "c1f4", 0, "no rule"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "e1g1", 0, "no rule"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7b8q", 0, "no rule"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7b8r", 0, "no rule"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7b8b", 0, "no rule"},
    {"r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1", "b7b8n", 0, "no rule"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2a1q", 1300, "captures"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2a1r", 1300, "captures"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2a1b", 1300, "captures"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2a1n", 1300, "captures"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "e4f3", 900, "captures"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "a8b8", 0, "no rule"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "a8c8", 0, "no rule"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "a8d8", 0, "no rule"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "e8c8", 0, "no rule"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "e8d8", 0, "no rule"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "e8f8", 0, "no rule"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "e8g8", 0, "no rule"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "e8d7", 0, "no rule"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2b1q", 0, "no rule"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2b1r", 0, "no rule"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2b1b", 0, "no rule"},
    {"r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1", "b2b1n", 0, "no rule"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "g5f6", 1600, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "d7f6", 1400, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "e7f6", 1400, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "b4c5", 1300, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "f4f6", 1200, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "b3a4", 1100, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "h3g4", 1100, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "d7c5", 1100, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "e7c5", 1100, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2a2", 900, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "b3c4", 900, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "e4g2", 900, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "e4d5", 900, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "b6a4", 900, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "b6d5", 900, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c6f6", 900, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2g2", 700, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "e4d3", 700, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "f4g4", 700, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "b6c4", 700, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c6c5", 600, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2c4", 500, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c6a4", 400, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c6d5", 400, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "g3g2", 280, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "g3g4", 280, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c6c7", 200, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "g3h2", 80, "captures"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2c1", 0, "no rule"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2b2", 0, "no rule"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2d2", 0, "no rule"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2e2", 0, "no rule"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2f2", 0, "no rule"},
    {"8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1", "c2c3", 0, "no rule"},
    {"8/N3r1p1/nKbrPP2/p1pP2P1/B5Qn/2RNp1Bk/1b1q2R1/8 b - - 0 1", "h3g4", 780, "captures"},
    {"8/N3r1p1/nKbrPP2/p1pP2P1/B5Qn/2RNp1Bk/1b1q2R1/8 b - - 0 1", "h3g2", 480, "captures"},
};

// `workbench import` rebuilds the orderer from the constants above and these lines, which a port can omit.
// |{"format":1,"kind":"export","orderer":{"name":"vipermate","description":"ViperMate: the hash move, then captures b|
// |y a hand-made table.","hash_move":{"$":"ORDER_HASH_MOVE","of":[false,true]},"staged":{"$":"ORDER_STAGED","of":[fal|
// |se,true]},"stage_floor":{"$":"ORDER_STAGE_FLOOR"},"tie_seed":{"$":"ORDER_TIE_SEED"},"at_once":[],"rule":[{"name":"|
// |captures","enabled":true,"when":["capture"],"base":{"$":"RULE_CAPTURES_BASE"},"add":{"mvv_lva":{"weight":{"$":"RUL|
// |E_CAPTURES_MVV_LVA_WEIGHT"}}}}],"terms":{"capture":{"use":"capture"},"mvv_lva":{"use":"mvv_lva","table":{"$":"MVV_|
// |LVA_TABLE"},"no_victim":{"$":"MVV_LVA_NO_VICTIM"},"queening":{"$":"MVV_LVA_QUEENING"}}}}}|
