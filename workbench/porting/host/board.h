// A bitboard position with legal move generation and static exchange evaluation. It trusts its input.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>

#include "tables.h"  // POLYGLOT and PIECE_SQUARES, written by `python -m workbench.porting.host FOLDER`

using U64 = uint64_t;
using Move = uint16_t;  // from << 9 | to << 3 | promotion; 0 is no move
enum { WHITE, BLACK };
enum { EMPTY, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING };
// Kinds of moves. FORCING: captures and promotions, less under-promotions.
enum { FORCING = 1, UNDER_PROMOTIONS = 2, TACTICAL = 3, QUIET = 4, ALL = 7 };
constexpr int MAX_MOVES = 448, INF = 32000, VALUE[] = {0, 100, 320, 330, 500, 900, 0};
constexpr U64 BACK_RANKS = 0xFF000000000000FF, FILE_A = 0x0101010101010101, FILE_H = FILE_A << 7;

inline int from(Move m) { return m >> 9; }
inline int to(Move m) { return m >> 3 & 63; }
inline int promotion(Move m) { return m & 7; }
inline U64 bit(int square) { return U64(1) << square; }
inline int lowest(U64 b) { return std::countr_zero(b); }
inline U64 mirrored(U64 b) { return __builtin_bswap64(b); }
inline int pop(U64& b) {
    int square = lowest(b);
    b &= b - 1;
    return square;
}

inline std::string uci(Move m) {
    if (!m) return "0000";
    std::string text{char('a' + from(m) % 8), char('1' + from(m) / 8), char('a' + to(m) % 8), char('1' + to(m) / 8)};
    return promotion(m) ? text + " pnbrq"[promotion(m)] : text;
}

inline U64 PAWN_ATTACKS[2][64], KNIGHT_ATTACKS[64], KING_ATTACKS[64], BISHOP_RAYS[64], ROOK_RAYS[64];
inline U64 RISING[64], FALLING[64], UPRIGHT[64], BETWEEN[64][64], LINE[64][64];
inline uint8_t ON_FIRST_RANK[64][8], RIGHTS_LOST[64];

// The attacks along a line with one square on each rank ("hyperbola quintessence").
inline U64 slide(int s, U64 line, U64 occupied) {
    return (((occupied & line) - bit(s)) ^ mirrored(mirrored(occupied & line) - bit(s ^ 56))) & line;
}
[[gnu::always_inline]] inline U64 bishop_attacks(int s, U64 occupied) {
    return slide(s, RISING[s], occupied) | slide(s, FALLING[s], occupied);
}
[[gnu::always_inline]] inline U64 rook_attacks(int s, U64 occupied) {
    return slide(s, UPRIGHT[s], occupied) | U64(ON_FIRST_RANK[occupied >> ((s & 56) + 1) & 63][s & 7]) << (s & 56);
}

inline U64 piece_attacks(int side, int piece, int s, U64 occupied) {
    if (piece == PAWN) return PAWN_ATTACKS[side][s];
    if (piece == KNIGHT) return KNIGHT_ATTACKS[s];
    if (piece == KING) return KING_ATTACKS[s];
    return (piece == ROOK ? 0 : bishop_attacks(s, occupied)) | (piece == BISHOP ? 0 : rook_attacks(s, occupied));
}

inline U64 forward(int side, U64 b) { return side == WHITE ? b << 8 : b >> 8; }
inline int square_value(int side, int table, int s) { return PIECE_SQUARES[table][s ^ 56 * side]; }
inline U64 piece_key(int side, int piece, int s) { return POLYGLOT[64 * (2 * piece - 1 - side) + s]; }

inline U64 walk(int square, std::initializer_list<std::pair<int, int>> steps, U64 blockers) {
    U64 reached = 0;
    for (auto [df, dr] : steps)
        for (int f = square % 8 + df, r = square / 8 + dr; f >= 0 && f < 8 && r >= 0 && r < 8; f += df, r += dr) {
            reached |= bit(r * 8 + f);
            if (blockers & bit(r * 8 + f)) break;
        }
    return reached;
}

inline void init_attacks() {
    for (int inner = 0; inner < 64; ++inner)
        for (int file = 0; file < 8; ++file) ON_FIRST_RANK[inner][file] = walk(file, {{1, 0}, {-1, 0}}, inner << 1);
    for (int s = 0; s < 64; ++s) {
        RISING[s] = walk(s, {{1, 1}, {-1, -1}}, 0);
        FALLING[s] = walk(s, {{1, -1}, {-1, 1}}, 0);
        UPRIGHT[s] = walk(s, {{0, 1}, {0, -1}}, 0);
        PAWN_ATTACKS[WHITE][s] = walk(s, {{1, 1}, {-1, 1}}, ~U64(0));
        PAWN_ATTACKS[BLACK][s] = walk(s, {{1, -1}, {-1, -1}}, ~U64(0));
        KNIGHT_ATTACKS[s] = walk(s, {{1, 2}, {2, 1}, {-1, 2}, {-2, 1}, {1, -2}, {2, -1}, {-1, -2}, {-2, -1}}, ~U64(0));
        KING_ATTACKS[s] = bishop_attacks(s, ~U64(0)) | rook_attacks(s, ~U64(0));
        BISHOP_RAYS[s] = bishop_attacks(s, 0), ROOK_RAYS[s] = rook_attacks(s, 0);
    }
    for (int a = 0; a < 64; ++a)
        for (int b = 0; b < 64; ++b)
            for (auto attacks : {bishop_attacks, rook_attacks})
                if (attacks(a, 0) & bit(b)) {
                    BETWEEN[a][b] = attacks(a, bit(b)) & attacks(b, bit(a));
                    LINE[a][b] = (attacks(a, 0) & attacks(b, 0)) | bit(a) | bit(b);
                }
    RIGHTS_LOST[7] = 1, RIGHTS_LOST[0] = 2, RIGHTS_LOST[4] = 3, RIGHTS_LOST[63] = 4, RIGHTS_LOST[56] = 8,
    RIGHTS_LOST[60] = 12;
}

struct MoveList {
    Move moves[MAX_MOVES];
    int size = 0;
    void add(int origin, int target, int piece = EMPTY) { moves[size++] = origin << 9 | target << 3 | piece; }
    void add_all(int origin, U64 targets) {
        while (targets) add(origin, pop(targets));
    }
    const Move* begin() const { return moves; }
    const Move* end() const { return moves + size; }
};

struct Position {
    U64 colours[2], types[7], key, checkers;
    uint8_t squares[64];
    int side, rights, en_passant, halfmoves;  // en_passant: 0 unless a pawn stands ready to take
    int material, placement;                  // White's view; placement leaves the kings out

    U64 occupied() const { return colours[WHITE] | colours[BLACK]; }
    int king(int colour) const { return lowest(types[KING] & colours[colour]); }
    bool is_en_passant(Move m) const { return en_passant && to(m) == en_passant && squares[from(m)] == PAWN; }
    int victim(Move m) const { return is_en_passant(m) ? int(PAWN) : squares[to(m)]; }
    bool is_tactical(Move m) const { return victim(m) || promotion(m); }
    bool is_castling(Move m) const { return squares[from(m)] == KING && std::abs(to(m) - from(m)) == 2; }
    // Whether a move does more than bring one piece to its target.
    bool is_special(Move m) const { return promotion(m) || is_en_passant(m) || is_castling(m); }

    int king_table() const { return types[QUEEN] ? KING : KING + 1; }
    int placement_gain(Move m) const {
        int table = squares[from(m)] == KING ? king_table() : squares[from(m)];
        return square_value(side, table, to(m)) - square_value(side, table, from(m));
    }

    // The pieces that stand alone between a king and a slider of this colour.
    U64 shields(int k, int colour) const {
        U64 snipers = (BISHOP_RAYS[k] & (types[BISHOP] | types[QUEEN])) | (ROOK_RAYS[k] & (types[ROOK] | types[QUEEN]));
        U64 found = 0;
        for (snipers &= colours[colour]; snipers;)
            if (U64 shield = BETWEEN[k][pop(snipers)] & occupied(); !(shield & (shield - 1))) found |= shield;
        return found;
    }

    // The key after a move, unless it promotes or has to do with castling rights or en passant.
    U64 likely_key(Move m) const {
        int piece = squares[from(m)], taken = squares[to(m)];
        U64 moved = key ^ POLYGLOT[780] ^ piece_key(side, piece, from(m)) ^ piece_key(side, piece, to(m));
        return taken ? moved ^ piece_key(side ^ 1, taken, to(m)) : moved;
    }

    // This colour's pieces that attack a square.
    [[gnu::always_inline]] U64 attackers(int colour, int s, U64 blockers) const {
        return ((PAWN_ATTACKS[colour ^ 1][s] & types[PAWN]) | (KNIGHT_ATTACKS[s] & types[KNIGHT]) |
                (KING_ATTACKS[s] & types[KING]) | (bishop_attacks(s, blockers) & (types[BISHOP] | types[QUEEN])) |
                (rook_attacks(s, blockers) & (types[ROOK] | types[QUEEN]))) &
               colours[colour];
    }

    template <int SIGN>
    void toggle(int colour, int type, int s) {
        colours[colour] ^= bit(s), types[type] ^= bit(s);
        squares[s] = SIGN > 0 ? type : EMPTY;
        key ^= piece_key(colour, type, s);
        int sign = colour == WHITE ? SIGN : -SIGN;
        material += sign * VALUE[type];
        if (type != KING) placement += sign * square_value(colour, type, s);
    }

    void set_rights(int kept) {
        for (U64 changed = rights ^ kept; changed;) key ^= POLYGLOT[768 + pop(changed)];
        rights = kept;
    }

    void offer_en_passant(int s) {
        if (PAWN_ATTACKS[side ^ 1][s] & types[PAWN] & colours[side]) en_passant = s, key ^= POLYGLOT[772 + s % 8];
    }

    static Position from_fen(const std::string& fen) {
        Position p{};
        std::string board, turn, castling, target;
        std::istringstream(fen) >> board >> turn >> castling >> target >> p.halfmoves;
        int s = 56;
        for (char c : board) {
            if (c == '/')
                s -= 16;
            else if (std::isdigit(c))
                s += c - '0';
            else
                p.toggle<1>(std::islower(c) ? BLACK : WHITE, std::string(" pnbrqk").find(std::tolower(c)), s++);
        }
        p.side = turn == "b";
        if (p.side == WHITE) p.key ^= POLYGLOT[780];
        for (int i = 0; i < 4; ++i)
            if (castling.find("KQkq"[i]) != std::string::npos) p.set_rights(p.rights | 1 << i);
        if (target != "-") p.offer_en_passant(target[0] - 'a' + 8 * (target[1] - '1'));
        p.checkers = p.attackers(p.side ^ 1, p.king(p.side), p.occupied());
        return p;
    }

    // Makes `p`, which is another object, the position after a legal move.
    void play(Move m, Position& p) const {
        p = *this;
        int origin = from(m), target = to(m), type = squares[origin];
        p.halfmoves = type == PAWN || squares[target] ? 0 : halfmoves + 1;
        if (en_passant) p.key ^= POLYGLOT[772 + en_passant % 8], p.en_passant = 0;
        if (squares[target])
            p.toggle<-1>(side ^ 1, squares[target], target);
        else if (is_en_passant(m))
            p.toggle<-1>(side ^ 1, PAWN, target ^ 8);
        p.toggle<-1>(side, type, origin);
        p.toggle<1>(side, promotion(m) ? promotion(m) : type, target);
        if (is_castling(m)) {
            p.toggle<-1>(side, ROOK, target > origin ? origin + 3 : origin - 4);
            p.toggle<1>(side, ROOK, (origin + target) / 2);
        }
        p.set_rights(rights & ~(RIGHTS_LOST[origin] | RIGHTS_LOST[target]));
        p.side ^= 1, p.key ^= POLYGLOT[780];
        if (type == PAWN && (origin ^ target) == 16) p.offer_en_passant(target ^ 8);
        p.checkers = p.attackers(side, p.king(p.side), p.occupied());
    }

    // Where this colour's pawns can step that stand on no line from their king, and so cannot be pinned.
    U64 free_pawn_steps(int colour) const {
        U64 lines = BISHOP_RAYS[king(colour)] | ROOK_RAYS[king(colour)];
        return forward(colour, types[PAWN] & colours[colour] & ~lines) & ~occupied();
    }

    bool has_move() const { return (!checkers && free_pawn_steps(side)) || move_count(); }

    int move_count() const {
        MoveList list;
        generate<ALL>(list);
        return list.size;
    }

    template <int KINDS>
    void generate(MoveList& list) const {
        U64 ours = colours[side], theirs = colours[side ^ 1], all = ours | theirs;
        U64 targets = (KINDS & FORCING ? theirs : 0) | (KINDS & QUIET ? ~all : 0);
        int k = king(side), up = side == WHITE ? 8 : -8;
        auto safe = [&](int s) { return !attackers(side ^ 1, s, all ^ bit(k)); };
        for (U64 steps = KING_ATTACKS[k] & targets; steps;)
            if (int s = pop(steps); safe(s)) list.add(k, s);
        if (checkers & (checkers - 1)) return;
        U64 allowed = checkers ? checkers | BETWEEN[k][lowest(checkers)] : ~U64(0), pinned = shields(k, side ^ 1);
        U64 diagonal = types[BISHOP] | types[QUEEN], straight = types[ROOK] | types[QUEEN];
        auto reach = [&](int s) { return targets & allowed & (pinned & bit(s) ? LINE[k][s] : ~U64(0)); };
        for (U64 b = types[KNIGHT] & ours; b;) {
            int s = pop(b);
            list.add_all(s, KNIGHT_ATTACKS[s] & reach(s));
        }
        for (U64 b = diagonal & ours; b;) {
            int s = pop(b);
            list.add_all(s, bishop_attacks(s, all) & reach(s));
        }
        for (U64 b = straight & ours; b;) {
            int s = pop(b);
            list.add_all(s, rook_attacks(s, all) & reach(s));
        }

        auto add_pawns = [&](U64 arrivals, int step) {
            for (arrivals &= allowed; arrivals;) {
                int s = pop(arrivals), origin = s - step;
                if (pinned & bit(origin) && !(LINE[k][origin] & bit(s))) continue;
                if (!(bit(s) & BACK_RANKS))
                    list.add(origin, s);
                else
                    for (int piece = QUEEN; piece >= (KINDS & UNDER_PROMOTIONS ? KNIGHT : QUEEN); --piece)
                        list.add(origin, s, piece);
            }
        };
        U64 pawns = types[PAWN] & ours, pushed = forward(side, pawns) & ~all;
        if (KINDS & FORCING) {
            add_pawns(forward(side, pawns & ~FILE_A) >> 1 & theirs, up - 1);
            add_pawns(forward(side, pawns & ~FILE_H) << 1 & theirs, up + 1);
            add_pawns(pushed & BACK_RANKS, up);
            for (U64 takers = en_passant ? PAWN_ATTACKS[side ^ 1][en_passant] & pawns : 0; takers;) {
                int s = pop(takers);
                U64 left = all ^ bit(s) ^ bit(en_passant) ^ bit(en_passant ^ 8);
                if (!(attackers(side ^ 1, k, left) & left)) list.add(s, en_passant);
            }
        }
        if (!(KINDS & QUIET)) return;
        add_pawns(pushed & ~BACK_RANKS, up);
        add_pawns(forward(side, pushed & U64(255) << (side == WHITE ? 16 : 40)) & ~all, 2 * up);
        if (checkers) return;
        if (rights >> 2 * side & 1 && !(BETWEEN[k][k + 3] & all) && safe(k + 1) && safe(k + 2)) list.add(k, k + 2);
        if (rights >> 2 * side & 2 && !(BETWEEN[k][k - 4] & all) && safe(k - 1) && safe(k - 2)) list.add(k, k - 2);
    }

    // The legal move with this UCI name.
    Move parse(const std::string& name) const {
        MoveList list;
        generate<ALL>(list);
        for (Move move : list)
            if (uci(move) == name) return move;
        throw std::invalid_argument("illegal move " + name);
    }

    // The move's SEE, clamped to a window. A narrow window ends the exchange early.
    int see(Move m, int low = -INF, int high = INF) const {
        int target = to(m), standing = promotion(m) ? promotion(m) : squares[from(m)];
        int balance = VALUE[victim(m)] + (promotion(m) ? VALUE[standing] - VALUE[PAWN] : 0);
        if (standing == KING) return std::clamp(balance, low, high);
        U64 left = occupied() ^ bit(from(m)) ^ (is_en_passant(m) ? bit(target ^ 8) : 0);
        U64 diagonal = types[BISHOP] | types[QUEEN], straight = types[ROOK] | types[QUEEN];
        U64 takers = attackers(WHITE, target, left) | attackers(BLACK, target, left);
        for (int turn = side ^ 1, sign = -1;; turn ^= 1, sign = -sign) {
            // As in negamax, the balance and the window turn to the side that may now capture or stop.
            std::swap(low, high);
            balance = -balance, low = std::max(-low, balance), high = -high;
            if (low >= high) return sign * high;
            U64 ready = takers & left & colours[turn];
            if (!ready || standing == KING) return sign * low;
            int type = PAWN;
            while (!(ready & types[type])) ++type;
            ready &= types[type];
            int origin = turn == WHITE ? lowest(ready) : lowest(mirrored(ready)) ^ 56;
            left ^= bit(origin);
            if (LINE[origin][target] & left & ~takers & (diagonal | straight))  // one may stand behind it
                takers |= (bishop_attacks(target, left) & diagonal) | (rook_attacks(target, left) & straight);
            if (type == KING && takers & left & colours[turn ^ 1]) return sign * low;
            bool promotes = type == PAWN && bit(target) & BACK_RANKS;
            balance += VALUE[standing] + (promotes ? VALUE[QUEEN] - VALUE[PAWN] : 0);
            standing = promotes ? int(QUEEN) : type;
        }
    }

    bool see_at_least(Move m, int threshold) const {
        if (VALUE[victim(m)] - VALUE[squares[from(m)]] >= threshold && !(bit(to(m)) & BACK_RANKS)) return true;
        return see(m, threshold - 1, threshold) >= threshold;
    }
};
