// Comes before a source whose integers have 128 bits, which the standard streams cannot handle.
#include <iostream>
#include <string>

inline std::string to_string(__int128 value) {
    const bool is_negative = value < 0;
    std::string digits;
    do {
        const int digit = static_cast<int>(value % 10);
        digits.insert(digits.begin(), static_cast<char>('0' + (is_negative ? -digit : digit)));
        value /= 10;
    } while (value != 0);
    return is_negative ? "-" + digits : digits;
}

inline std::ostream &operator<<(std::ostream &stream, __int128 value) {
    return stream << to_string(value);
}

inline std::istream &operator>>(std::istream &stream, __int128 &value) {
    long long narrow = 0;
    stream >> narrow;
    value = narrow;
    return stream;
}
