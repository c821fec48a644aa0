package boj

import kotlin.system.exitProcess

val face = IntArray(6)

fun numbers() = readLine()!!.trim().split(" ").map { it.toInt() }

fun main() {
    var (n, m, x, y) = numbers()
    val map = Array(n) { numbers().toIntArray() }
    for (command in numbers()) {
        val nx = x + intArrayOf(0, 0, 0, -1, 1)[command]
        val ny = y + intArrayOf(0, 1, -1, 0, 0)[command]
        if (nx !in 0 until n || ny !in 0 until m) continue
        x = nx
        y = ny
        val ahead = intArrayOf(0, 4, 5, 2, 3)[command]
        val top = face[0]
        face[0] = face[ahead xor 1]
        face[ahead xor 1] = face[1]
        face[1] = face[ahead]
        face[ahead] = top
        if (map[x][y] == 0) map[x][y] = face[1] else face[1] = map[x][y].also { map[x][y] = 0 }
        println(face[0])
    }
    exitProcess(0)
}
