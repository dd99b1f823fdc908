// The command line of every program that is built on this search:
//
//   DEPTH [SETTING=VALUE ...] < POSITIONS   a CSV row of counts for each FEN, which "moves ..." may follow
//   perft DEPTH < POSITIONS
//   replay < SCRIPT
#pragma once

#include <ctime>
#include <iostream>

#include "replay.h"

inline uint64_t perft(Frame& frame, int depth) {
    MoveList list;
    frame.board.generate<ALL>(list);
    if (depth == 1) return list.size;
    uint64_t leaves = 0;
    for (Move move : list) leaves += perft(frame.descend(move), depth - 1);
    return leaves;
}

inline void change(Settings& settings, const std::string& word) {
    if (word == "algorithm=alphabeta")
        settings.pvs = false;
    else if (word == "deepening=false")
        settings.deepening = false;
    else if (word == "quiescence=false")
        settings.quiescence = false;
    else if (word == "evaluation=material")
        settings.piece_squares = false;
    else if (word == "trace=true")
        settings.trace = true;
    else if (word.starts_with("table_bits="))
        settings.table_bits = std::stoi(word.substr(11));
    else if (word.starts_with("max_nodes="))
        settings.max_nodes = std::stoull(word.substr(10));
    else
        throw std::invalid_argument("unknown setting " + word);
}

// Returns the exit status: 1 if a replay fails, and 2 for bad input.
template <class Orderer>
int run_command(Orderer& orderer, std::vector<std::string> words) try {
    bool is_perft = !words.empty() && words[0] == "perft";
    if (is_perft) words.erase(words.begin());
    if (words.empty()) throw std::invalid_argument("expected DEPTH [SETTING=VALUE ...], perft DEPTH or replay");
    Settings settings;
    for (size_t i = 1; i < words.size(); ++i) change(settings, words[i]);
    if (settings.table_bits < 0 || settings.table_bits > 28) throw std::invalid_argument("table_bits must be 0 to 28");
    init_attacks();
    Search search(orderer, settings);
    if (words[0] == "replay") {
        const int wrong = replay(search, stdin);
        return wrong < 0 ? 2 : wrong > 0;
    }
    int depth = std::atoi(words[0].c_str());
    if (depth < 1 || depth > MAX_DEPTH) throw std::invalid_argument("depth must be from 1 to 64, not " + words[0]);

    std::puts(is_perft ? "leaves,seconds" : "nodes,main_nodes,quiescence_nodes,score,best_move,path_draws,seconds");
    for (std::string line; std::getline(std::cin, line);) {
        if (line.empty() || line[0] == '#') continue;
        search.set_up(line);
        std::clock_t start = std::clock();  // processor time
        if (is_perft) {
            std::cout << perft(search.root(), depth);
        } else {
            search.forget();
            search.run(depth, [](int) {});
            std::cout << search.nodes << ',' << search.nodes - search.quiescence_nodes << ',' << search.quiescence_nodes
                      << ',' << search.best_score << ',' << (search.best_move ? uci(search.best_move) : "") << ','
                      << search.path_draws;
        }
        std::printf(",%.6f\n", double(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
