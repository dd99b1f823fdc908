// Plays the script of `workbench export --to replay` to an orderer. docs/porting.md has the format.
#pragma once

#include <iostream>

#include "search.h"

// Prints each line whose expectation is not met, and returns how many there were.
template <class Orderer>
int replay(Search<Orderer>& search, std::istream& script) {
    Orderer& orderer = search.orderer;
    Frame* node = nullptr;
    int number = 0, expected = 0, wrong = 0;
    for (std::string line; std::getline(script, line);) {
        ++number;
        std::istringstream words(line.substr(0, line.find('#')));
        std::string command;
        if (!(words >> command)) continue;

        auto refuse = [&](const std::string& why) {
            return std::invalid_argument("line " + std::to_string(number) + ": " + why);
        };
        auto word = [&] {
            std::string text;
            return words >> text ? text : throw refuse("it ends too early");
        };
        auto integer = [&] {
            int64_t value;
            return words >> value ? value : throw refuse("expected a number");
        };
        auto move_or_none = [&] {
            std::string name = word();
            return name == "-" ? Move(0) : node->board.parse(name);
        };
        auto expect = [&](auto found, auto wanted) {
            ++expected;
            if (found != wanted) ++wrong, std::cout << "line " << number << ": found " << found << ": " << line << '\n';
        };

        if (command == "replay") {
            if (integer() != 1) throw refuse("only format 1 is known");
        } else if (command == "clear") {
            search.forget();
        } else if (command == "root") {
            std::string fen;
            std::getline(words, fen);
            search.set_up(fen), search.table.clear(), node = &search.root();
        } else if (!node) {
            throw refuse("there is no root yet");
        } else if (command == "play") {
            if (node->ply == MAX_DEPTH) throw refuse("the path is too long");
            node = &node->descend(node->board.parse(word()));
        } else if (command == "node") {
            node->depth = integer(), node->alpha = integer(), node->beta = integer(), node->cut_node = integer();
            node->hash_move = move_or_none(), node->forget_peek();
        } else if (command == "entry") {
            Move move = move_or_none();
            const Frame& owner = move ? node->peek(move) : *node;
            int depth = integer(), score = integer();
            search.table.store(owner.board.key, owner.ply, depth, score, Bound(integer()), 0);
        } else if (command == "cutoff") {
            orderer.on_cutoff(*node, node->board.parse(word()));
            for (std::string name; words >> name;) orderer.on_failure(*node, node->board.parse(name));
        } else if (command == "new_search") {
            orderer.on_new_search(*node);
        } else if (command == "score" || command == "horizon") {
            Move move = node->board.parse(word());
            expect(command == "score" ? orderer.score(*node, move) : orderer.score_horizon(*node, move), integer());
        } else if (command == "history") {
            Move move = node->board.parse(word());
            if constexpr (requires { orderer.history_sum(*node, move); })  // only a search that prunes needs it
                expect(orderer.history_sum(*node, move), integer());
        } else if (command == "order") {
            Picker picker(orderer, *node);
            picker.begin_main();
            std::string found, wanted;
            for (std::string name; words >> name;) wanted += name + ' ', found += uci(picker.next()) + ' ';
            expect(found, wanted);
        } else {
            throw refuse("unknown command " + command);
        }
    }
    if (!expected) throw std::invalid_argument("the script expects nothing");
    std::cout << expected - wrong << " of " << expected << " expectations met\n";
    return wrong;
}
