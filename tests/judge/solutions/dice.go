package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var n, m, x, y, k, command int
	var face [6]int
	fmt.Fscan(in, &n, &m, &x, &y, &k)
	cells := make([]int, n*m)
	for i := range cells {
		fmt.Fscan(in, &cells[i])
	}
	for ; k > 0; k-- {
		fmt.Fscan(in, &command)
		nx, ny := x+[]int{0, 0, 0, -1, 1}[command], y+[]int{0, 1, -1, 0, 0}[command]
		if nx < 0 || nx >= n || ny < 0 || ny >= m {
			continue
		}
		x, y = nx, ny
		ahead := []int{0, 4, 5, 2, 3}[command]
		face[0], face[ahead^1], face[1], face[ahead] = face[ahead^1], face[1], face[ahead], face[0]
		if cell := &cells[x*m+y]; *cell == 0 {
			*cell = face[1]
		} else {
			face[1], *cell = *cell, 0
		}
		fmt.Println(face[0])
	}
}
