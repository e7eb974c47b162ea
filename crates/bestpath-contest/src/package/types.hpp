#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <limits>
#include <queue>
#include <sstream>
#include <string>
#include <vector>
using namespace std;

enum Cost { CELLS, STEPS, WORST_CELL };
enum Output { TOTAL, MOVES, COUNT };
enum Method { IN_ORDER, DIJKSTRA, SNAKE, EVERY_PATH };
enum { LAST = -1, ANY = -2 };

struct Area {
    int row, col;
};

template <class Total> struct StepOf {
    struct Term {
        int down, right;
        Total factor;
    };
    int down, right;
    Total price;
    // The cells that must be open, counted from the one entered, each with the factor of its value.
    vector<Term> terms;
    // What it costs after each step, unless turns are free.
    vector<Total> turns;
};
