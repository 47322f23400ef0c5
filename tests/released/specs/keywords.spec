prime tree path
number or
where 1 <= prime, tree, path <= 9; number < or; 0 <= number; or <= 9
