#include <iostream>

int main() {
    int low = 1, high = 1000;
    for (char reply = 0; reply != '=';) {
        int guess = (low + high) / 2;
        std::cout << guess << std::endl;
        if (!(std::cin >> reply)) break;
        if (reply == '<') high = guess - 1;
        if (reply == '>') low = guess;
    }
}
