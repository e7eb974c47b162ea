void require(bool holds, const char *what) {
    if (!holds) cerr << what << "\n", exit(43);
}

int main() {
    stringstream in;
    in << cin.rdbuf();
    string text = in.str(), tidy;
    in.clear();
    Grid grid(in);
    require(FEWEST_ROWS <= grid.rows && grid.rows <= MOST_ROWS, "the number of rows is outside its limits");
    require(FEWEST_COLS <= grid.cols && grid.cols <= MOST_COLS, "the number of columns is outside its limits");
    require(grid.values.size() == size_t(grid.rows) * grid.cols, "the number of values does not fit the size");

    vector<Area> named;
    for (auto &areas : {STARTS, ENDS})
        for (Area area : areas)
            if (area.row != ANY && area.col != ANY) named.push_back(area);
    for (char side : HEADER) tidy += to_string(side == 'R' ? grid.rows : grid.cols) + (side == HEADER.back() ? "\n" : " ");
    for (int cell = 0; cell < grid.rows * grid.cols; cell++) {
        long long value = grid.values[cell];
        if (grid.is_open(cell)) require(LOWEST <= value && value <= HIGHEST, "a value is outside its limits");
        else require(!grid.is_in(named, cell), "a start or an end is a wall");
        tidy += to_string(value) + ((cell + 1) % grid.cols ? " " : "\n");
    }
    require(text == tidy, "the numbers are not plain, with one space between them and a line for each row");
    return 42;
}
