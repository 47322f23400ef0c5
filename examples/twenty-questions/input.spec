n secret
where 1 <= secret <= n <= 10^6
