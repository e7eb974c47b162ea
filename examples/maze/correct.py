from collections import deque

MOVES = [(1, 0), (-1, 0), (0, 1), (0, -1)]

rows, cols = map(int, input().split())
maze = [input() for _ in range(rows)]
length = {(0, 0): 1}
queue = deque([(0, 0)])
while queue:
    row, col = queue.popleft()
    for down, right in MOVES:
        r, c = row + down, col + right
        if 0 <= r < rows and 0 <= c < cols and maze[r][c] == "1" and (r, c) not in length:
            length[r, c] = length[row, col] + 1
            queue.append((r, c))
print(length.get((rows - 1, cols - 1), -1))
