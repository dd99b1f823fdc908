// A small UCI engine: the workbench's exact search, ordered by an export. With arguments it runs those of commands.h.
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "commands.h"
#include "glue.h"
#include "reductions.h"

using Clock = std::chrono::steady_clock;
const std::string START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const std::string GREETING =
    "id name Example\nid author Move Ordering Workbench\n"
    "option name Reductions type check default false\n"
    "option name Reduction Divisor type spin default 250 min 10 max 1000\nuciok";

static Orderer orderer;

static void say(const std::string& line) {
    static std::mutex speaking;
    std::lock_guard lock(speaking);
    std::cout << line << std::endl;
}

static std::string score_text(int score) {
    if (std::abs(score) <= MATE_BOUND) return "cp " + std::to_string(score);
    return "mate " + std::to_string(score > 0 ? (MATE - score + 1) / 2 : -(MATE + score) / 2);
}

class Engine {
   public:
    Engine() { search.set_up(START); }
    ~Engine() { stop(); }

    void obey(const std::string& command, const std::string& rest) {
        if (command == "uci") say(GREETING);
        if (command == "setoption") stop(), set_option(rest);
        if (command == "isready") say("readyok");
        if (command == "stop") stop();
        if (command == "ucinewgame") stop(), search.forget(), is_new_game = true;
        if (command == "position" && rest.starts_with("startpos")) stop(), search.set_up(START + rest.substr(8));
        if (command == "position" && rest.starts_with("fen ")) stop(), search.set_up(rest.substr(4));
        if (command == "go") stop(), go(rest);
    }

   private:
    Search<Orderer, Reductions> search{orderer, {}};
    std::thread thinker;
    std::atomic<bool> stopping = false;
    bool is_new_game = true;

    void stop() {
        stopping = true, stopping.notify_one();
        if (thinker.joinable()) thinker.join();
        stopping = false;
    }

    void set_option(const std::string& setting) {
        const std::string value = setting.substr(setting.rfind(' ') + 1);
        if (setting.starts_with("name Reductions value ")) search.reduction_of.enabled = value == "true";
        if (setting.starts_with("name Reduction Divisor value "))
            search.reduction_of.divisor = std::clamp(std::atoi(value.c_str()), 10, 1000);
    }

    void go(const std::string& limits) {
        std::map<std::string, int64_t> given;
        std::istringstream words(limits);
        for (std::string word, last; words >> word; last = word) given[last] = std::atoll(word.c_str());
        auto limit = [&](const std::string& name, int64_t usual) { return given.contains(name) ? given[name] : usual; };

        const std::string side = search.root().board.side == WHITE ? "w" : "b";
        const int64_t left = limit(side + "time", INT32_MAX), share = left / 25 + limit(side + "inc", 0) / 2;
        const auto deadline = Clock::now() + std::chrono::milliseconds(limit("movetime", std::min(share, left / 2)));
        search.settings.max_nodes = limit("nodes", INT64_MAX);
        search.must_stop = [this, deadline] { return search.best_move && (stopping || Clock::now() >= deadline); };
        const int depth = std::clamp<int64_t>(limit("depth", MAX_DEPTH), 1, MAX_DEPTH);
        thinker = std::thread(&Engine::think, this, depth, limits.find("infinite") != std::string::npos);
    }

    void think(int depth, bool until_stopped) {
        if (!std::exchange(is_new_game, false)) orderer.on_new_search(search.root());
        const bool finished = search.run(depth, [this](int done) {
            say("info depth " + std::to_string(done) + " score " + score_text(search.best_score) + " nodes " +
                std::to_string(search.nodes) + (search.best_move ? " pv " + uci(search.best_move) : ""));
        });
        if (!finished) say("info nodes " + std::to_string(search.nodes));
        if (until_stopped) stopping.wait(false);
        MoveList legal;  // a node budget may end before the first iteration does
        search.root().board.generate<ALL>(legal);
        say("bestmove " + uci(search.best_move || !legal.size ? search.best_move : legal.moves[0]));
    }
};

int main(int argc, char** argv) {
    if (argc > 1) return run_command(orderer, {argv + 1, argv + argc});
    init_attacks();
    Engine engine;
    for (std::string command, rest; std::cin >> command && command != "quit";) {
        std::getline(std::cin, rest);
        try {
            engine.obey(command, rest.erase(0, rest.find_first_not_of(" \t")));
        } catch (const std::invalid_argument& error) {
            say(std::string("info string ") + error.what());
        }
    }
}
